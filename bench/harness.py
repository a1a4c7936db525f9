"""Builds a program in several ways, checks what each build computes, and times them by turns."""

import os
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from bench.openmp import with_directives, with_pragma_on_nests
from scripts.report import Row, read_report
from scripts.runs import (
    RunError,
    differing_lines,
    only_rounding_differs,
    relative_difference,
    succeed,
)

ROOT = Path(__file__).resolve().parents[1]
KERNELS = ROOT / "bench" / "kernels"
EXAMPLES = ROOT / "examples"
REDUCTION_TOLERANCE = 1e-9
PEER_TOLERANCE = 1e-3  # they fuse multiply-adds, also in single precision and in residuals
BenchError = RunError  # a build failed, or computed something else, so its time would mean nothing


@dataclass(frozen=True)
class Build:
    name: str
    command: tuple[str, ...]
    openmp: Literal["none", "threads", "threads and simd"] = "none"
    ours: bool = False
    pragma_on_nests: bool = False

    def text(self, source: Path) -> str | None:
        """What to compile in place of the source, if anything."""
        if self.openmp != "none":
            return with_directives(source, simd=self.openmp == "threads and simd")
        return with_pragma_on_nests(source) if self.pragma_on_nests else None


NATIVE = ("-O3", "-march=native")
PLAIN = Build("plain -O2", ("clang-22", "-O2"))
OURS = Build("stencil -O2", PLAIN.command, ours=True)
ON_NESTS = Build("on the inner nests", PLAIN.command, ours=True, pragma_on_nests=True)
SERIAL = Build("serial", ("clang-22", *NATIVE))
# `simd` usually helps but can force a poor vector loop, so each compiler gets both chances.
OPENMP = [
    Build("clang OpenMP", ("clang-22", *NATIVE, "-fopenmp"), "threads"),
    Build("clang OpenMP simd", ("clang-22", *NATIVE, "-fopenmp"), "threads and simd"),
    Build("gcc OpenMP", ("gcc", *NATIVE, "-fopenmp"), "threads"),
    Build("gcc OpenMP simd", ("gcc", *NATIVE, "-fopenmp"), "threads and simd"),
]


def polly(name: str, *options: str) -> Build:
    options = ("-polly", "-polly-parallel", *options)
    words = [word for option in options for word in ("-mllvm", option)]
    return Build(name, (*SERIAL.command, *words, "-lgomp"))


POLLY = polly("Polly", "-polly-tiling=false")
# Before inlining, Polly still sees which arrays are `restrict`.
EARLY_POLLY = [
    polly("Polly early", "-polly-position=early", "-polly-tiling=false"),
    polly("Polly early tiled", "-polly-position=early"),
]


@dataclass(frozen=True)
class Job:
    """One way to run one built program."""

    name: str
    build: Build
    program: Path
    arguments: tuple[str, ...]
    device: str = "cpu"
    leading_arguments: tuple[str, ...] = ()  # those that every variant keeps

    def variant(self, name: str, *arguments: object) -> "Job":
        return replace(self, name=name, arguments=tuple(map(str, arguments)))


@dataclass(frozen=True)
class Measurement:
    lines: list[str]
    seconds: float  # as the program reports it: without set-up and checksums
    peak_bytes: int


def check_lines(job: Job, want: list[str], got: list[str]) -> None:
    """Our builds must print the same bits, but for sums under `reduction`; peers near ones."""
    if not job.build.ours:
        want, got = (
            [line for line in lines if not line.startswith("checksum")] for lines in (want, got)
        )
    if not want or len(want) != len(got):
        raise BenchError(f"{job.name} printed {len(got)} lines, and the plain build {len(want)}")
    for _, a, b in differing_lines(want, got):
        if job.build.ours:
            agree = only_rounding_differs(a, b, REDUCTION_TOLERANCE)
        else:
            agree = relative_difference(a, b) <= PEER_TOLERANCE
        if not agree:
            raise BenchError(f"{job.name} printed {b!r}, and the plain build {a!r}")


@dataclass(frozen=True)
class Harness:
    plugin: Path
    scratch: Path
    threads: int
    repetitions: int
    cache_bytes: int  # the last-level cache that grids are sized by
    kernels: tuple[str, ...] = ()  # the programs that the user chose, if any
    devito: Path | None = None  # a Python that has Devito, if that is to be a peer
    halide: Path | None = None  # an environment that has Halide, if it and OpenCV are to be peers
    side: int = 4096  # of a picture
    scale: float = 1  # of the points of a program in a set
    plot: Path | None = None
    baseline: Path | None = None  # another build of the plugin
    programs: dict[tuple[Build, Path, tuple[str, ...]], Path] = field(default_factory=dict)

    def compile(self, build: Build, source: Path, output: Path, *flags: str) -> float:
        """Returns the seconds that the compiler took."""
        includes = [f"-I{ROOT}", f"-I{source.parent}"]
        if text := build.text(source):
            source = output.with_suffix(".c")
            source.write_text(text)
        plugin = [f"-fplugin={self.plugin}"] if build.ours else []
        start = time.perf_counter()
        succeed([*build.command, *plugin, *includes, source, *flags, "-o", output])
        return time.perf_counter() - start

    def jobs(
        self, builds: list[Build], source: Path, *arguments: object, flags: tuple[str, ...] = ()
    ) -> list[Job]:
        def make(build: Build) -> Job:
            key = (build, source, flags)
            if key not in self.programs:
                program = Path(tempfile.mkdtemp(dir=self.scratch)) / source.stem
                self.compile(build, source, program, *flags, "-lm")
                self.programs[key] = program
            return Job(build.name, build, self.programs[key], tuple(map(str, arguments)))

        with ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(make, builds))

    def run(self, job: Job, **variables: str) -> Measurement:
        settings = {
            "STENCIL_DEVICE": job.device,
            "STENCIL_THREADS": str(self.threads),
            "OMP_NUM_THREADS": str(self.threads),
            "OMP_PROC_BIND": "spread",
            "OPENCV_FOR_THREADS_NUM": str(self.threads),
            "HL_NUM_THREADS": str(self.threads),
            "SCALE": str(self.scale),
            "TMPDIR": str(self.scratch),
        }
        with (
            tempfile.TemporaryFile("w+", dir=self.scratch) as errors,
            subprocess.Popen(
                [job.program, *job.leading_arguments, *job.arguments],
                cwd=self.scratch,
                env=os.environ | settings | variables,
                stdout=subprocess.PIPE,
                stderr=errors,  # in the same pipe, the time could land within a line of results
                text=True,
            ) as process,
        ):
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            errors.seek(0)
            messages = errors.read()
        timing = re.search(r"^([\d.]+) seconds\n", messages, re.MULTILINE)
        if process.returncode or not timing:
            raise BenchError(f"{job.name} ended with status {process.returncode}:\n{messages}")
        lines = (output + messages.replace(timing[0], "")).splitlines()
        return Measurement(lines, float(timing[1]), usage.ru_maxrss << 10)

    def check_placement(self, job: Job, nests: int) -> list[Row]:
        """Runs our build once more, for the report, which would disturb a timed run."""
        report = job.program.with_suffix(".json")
        report.unlink(missing_ok=True)
        self.run(job, STENCIL_REPORT=str(report))
        rows = read_report(report)
        for row in rows:
            if row.device != "cpu":
                raise BenchError(f"{row.place} ran on {row.device}, not on cpu: {row.reason}")
        if len(rows) < nests:
            raise BenchError(f"{job.name}: {len(rows)} of {nests} nests ran on cpu")
        return rows

    def measure(self, jobs: list[tuple[Job, list[str]]]) -> dict[str, Measurement]:
        """The median run of each job, by name. Every run must print the lines given with its job.

        The jobs take turns, so that a spell of noise hits them all alike. The fastest run would
        reward whichever job met a quiet moment.
        """
        runs: dict[str, list[Measurement]] = {job.name: [] for job, _ in jobs}
        for _ in range(self.repetitions):
            for job, want in jobs:
                runs[job.name].append(self.run(job))
                check_lines(job, want, runs[job.name][-1].lines)
        return {
            name: sorted(taken, key=lambda run: run.seconds)[len(taken) // 2]
            for name, taken in runs.items()
        }
