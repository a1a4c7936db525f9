#!/usr/bin/env python3
"""Builds a C file with and without the plugin and requires the same behaviour on every device.

usage: %{compare} FILE.c [options] [compiler flags]

The plugin's build runs on cpu at 1 and 3 threads, on auto, on opencl when OCL_ICD_VENDORS is set,
and on cuda when CUDA_STAND_IN names the directory of the interpreter of PTX. It also runs on cpu
with tiny STENCIL_CACHES, so that small grids are queued and tiled in time: at 3 threads, and for a
file in a directory named time at 1 and 8 and on auto too, and with its launches as steps in the
caches. A file in a directory named vectors also
runs with each narrower STENCIL_VECTORS. On a GPU, STENCIL_STEP_WORK has small grids fused.

With --aarch64 both builds are for that host, and run under qemu-user with NEON alone and with SVE
at three lengths. Of the GPU targets only nvptx stays, and only if --targets names it. A file with
a split sum that it does not expect is built with -ffp-contract=off.

Its output, exit status and written files must be those of the plain build. Every GPU image is
validated, and any warning fails the test. Comments in the source say what else must hold:

  /* parallel */        the nest on this line ran only on the chosen device and has every image
  /* threads */         it ran only on the chosen device or on cpu
  /* tiled */           as parallel, and with tiny caches at least half its launches were tiled
  /* tiled threads */   as threads, and tiled likewise
  /* fused */           as parallel, and on a GPU some of its steps were fused
  /* vectors */         as threads, and the remark says that its CPU kernel has vectors
  /* scalar: REGEX */   as threads, and the remark gives a reason that matches for having none
  /* serial: REGEX */   it fell back at least once, for a reason that matches
  /* warning: REGEX */  the build warns on this line; the message or one of its notes matches
  // transfers: N       on a line of its own: at most N bytes cross to and from a GPU
"""

import argparse
import os
import re
import shlex
import sys
import tempfile
from dataclasses import dataclass, field, replace
from itertools import cycle
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2]))
from scripts import aarch64, runs
from scripts.images import IMAGE_SUFFIXES, find_invalid_image
from scripts.report import Report, Row
from scripts.runs import Outcome, succeed
from scripts.runs import RunError as CheckError

INPUTS = Path(__file__).resolve().parent
SPLIT_SUM = "fuses only some"  # in the refusal
TINY_CACHES = "2K,16K"


@dataclass(frozen=True)
class Marker:
    line: int
    kind: str
    pattern: str = ""
    tiled: bool = False


@dataclass(frozen=True)
class Setting:
    """The environment of one run."""

    device: str
    threads: int
    caches: str = ""
    vectors: str = ""
    step_work: str = ""
    processor: str = field(default="", compare=False)  # that qemu emulates

    def variables(self) -> dict[str, str]:
        variables = {"STENCIL_DEVICE": self.device, "STENCIL_THREADS": str(self.threads)}
        if self.device == "cuda":
            variables |= runs.on_stand_in()
        optional = {
            "STENCIL_CACHES": self.caches,
            "STENCIL_VECTORS": self.vectors,
            "STENCIL_STEP_WORK": self.step_work,
            "QEMU_CPU": self.processor,
        }
        return variables | {name: value for name, value in optional.items() if value}


TILING = Setting("cpu", 3, TINY_CACHES)
# A report makes even the smallest nest ask the runtime, so this run goes without one.
UNREPORTED = Setting("auto", 3, TINY_CACHES)
# Nor do steps then skip their checks.
STEPS = Setting("auto", 3, step_work="1")


def read_markers(source: Path) -> list[Marker]:
    marker = re.compile(
        r"/\* (?:(parallel|threads|vectors|fused|tiled|tiled threads)"
        r"|(serial|scalar|warning): (.*?)) \*/"
    )
    placements = {"tiled": "parallel", "tiled threads": "threads"}
    return [
        Marker(
            number,
            found[2] or placements.get(found[1], found[1]),
            found[3] or "",
            tiled=found[1] in placements,
        )
        for number, line in enumerate(source.read_text().split("\n"), 1)
        for found in marker.finditer(line)
    ]


def read_transfer_limit(source: Path) -> int | None:
    found = re.search(r"^(?://|/\*) transfers: (\d+)(?: \*/)?$", source.read_text(), re.MULTILINE)
    return int(found[1]) if found else None


def check_warnings(diagnostics: str, source: Path, markers: list[Marker]) -> None:
    """Every warning needs a marker on its line, and every marker a warning."""
    pieces = re.split(r"^(?=.*\b(?:warning|remark): )", diagnostics, flags=re.MULTILINE)
    warnings = [piece for piece in pieces if re.match(r".*\bwarning: ", piece)]
    expected: set[str] = set()
    for marker in markers:
        if marker.kind != "warning":
            continue
        place = f"{source}:{marker.line}:"
        found = {
            text
            for text in warnings
            if text.startswith(place) and re.search(marker.pattern, text.replace(str(source), ""))
        }
        if not found:
            raise CheckError(f"line {marker.line}: no warning /{marker.pattern}/\n{diagnostics}")
        expected |= found
    if unexpected := [text for text in warnings if text not in expected]:
        raise CheckError("unexpected warnings:\n" + "".join(unexpected))


def check_remarks(diagnostics: str, source: Path, markers: list[Marker]) -> None:
    for marker in markers:
        wanted = {"vectors": "CPU vectors of", "scalar": f"is scalar: .*{marker.pattern}"}
        place = re.escape(f"{source}:{marker.line}:")
        if marker.kind in wanted and not re.search(f"{place}.*{wanted[marker.kind]}", diagnostics):
            raise CheckError(f"line {marker.line}: the kernel is not {marker.kind}\n{diagnostics}")


def require_images(dump: Path, source: Path, line: int, suffixes: set[str]) -> None:
    name = re.compile(rf"{re.escape(source.stem)}\..+\.{line}\.\d+\..+")
    present = {path.suffix for path in dump.iterdir() if name.fullmatch(path.name)}
    if missing := suffixes - present:
        raise CheckError(f"line {line}: the nest has no {' or '.join(sorted(missing))} image")


def run(program: Path, arguments: list[str], setting: Setting | None = None) -> Outcome:
    """Runs a program in an empty directory of its own."""
    directory = Path(tempfile.mkdtemp(dir=program.parent))
    variables = setting.variables() if setting else {}
    if setting in (UNREPORTED, STEPS):
        variables["STENCIL_REPORT"] = "0"
    limit = runs.TIME_LIMIT_SECONDS
    outcome = runs.run_in(directory, program, runs.Inputs(arguments), variables, limit)
    if outcome.status is None:
        raise CheckError(f"{program} did not end in {limit} s")
    return outcome


def check_outcome(want: Outcome, got: Outcome, tolerance: float, reference: str) -> None:
    if got.status != want.status:
        raise CheckError(f"exit status {got.status}; {reference} has {want.status}\n{got.errors}")
    for number, a, b in runs.differing_lines(want.lines, got.lines):
        if not runs.only_rounding_differs(a, b, tolerance):
            raise CheckError(f"output line {number} is {b!r}; {reference} has {a!r}")
    if files := runs.differing_files(want, got):
        raise CheckError(f"the file {files[0]} differs from that of {reference}")


def check_placement(marker: Marker, rows: list[Row], device: str) -> None:
    if marker.kind == "serial":
        holds = any(r.kind == "serial" and re.search(marker.pattern, r.reason or "") for r in rows)
        wanted = f"serial with a reason like /{marker.pattern}/"
    else:
        allowed = {device, "cpu"} if marker.kind in ("threads", "vectors", "scalar") else {device}
        holds = bool(rows) and all(row.kind in allowed for row in rows)
        wanted = " or ".join(sorted(allowed))
    if not holds:
        places = (f"{row.kind} ({row.reason})" if row.reason else row.kind for row in rows)
        ran_on = ", ".join(places) or "nothing"
        raise CheckError(f"line {marker.line}: the nest ran on {ran_on}; wanted {wanted}")
    if marker.kind == "fused" and device != "cpu" and not any(row.tiled for row in rows):
        raise CheckError(f"line {marker.line}: no launch was fused")


def check_tiling(markers: list[Marker], rows: list[Row]) -> None:
    complaints = []
    for line in (marker.line for marker in markers if marker.tiled):
        launches = sum(row.launches for row in rows if row.line == line)
        tiled = sum(row.tiled for row in rows if row.line == line)
        if 2 * tiled < launches:
            complaints.append(f"line {line}: {tiled} of {launches} launches were tiled")
    if complaints:
        raise CheckError("; ".join(complaints))


class Comparison:
    """The two builds of one source file, and the checks on their runs."""

    def __init__(self, options: argparse.Namespace, flags: list[str], scratch: Path) -> None:
        self.options = options
        self.flags = flags
        self.source: Path = options.source
        self.markers = read_markers(self.source)
        self.transfer_limit = read_transfer_limit(self.source)
        self.plain, self.ours, self.dump = scratch / "plain", scratch / "ours", scratch / "dump"
        if options.aarch64:
            self.flags = [*flags, *aarch64.FLAGS]
            options.targets = "nvptx" if "nvptx" in (options.targets or "") else "none"
        targets = options.targets.split(",") if options.targets else IMAGE_SUFFIXES
        kinds = {target.split(":")[0] for target in targets}
        if "spirv" in kinds and not runs.HAS_SPIRV:  # the GPU kernels still get a run
            kinds = kinds - {"spirv"} | {"nvptx"}
            options.targets = options.targets and f"{options.targets},nvptx"
        self.suffixes = {suffix for kind, suffix in IMAGE_SUFFIXES.items() if kind in kinds}

    def build(self) -> None:
        compiler = runs.CLANGXX if self.source.suffix == ".cpp" else runs.CLANG
        common: list[str | Path] = [compiler, "-O2", f"-I{INPUTS}", self.source, *self.flags, "-lm"]
        succeed([*common, "-Wno-unknown-pragmas", "-o", self.plain])

        self.dump.mkdir(exist_ok=True)
        plugin = [
            f"-fplugin={self.options.plugin.resolve()}",
            f"-fplugin-arg-stencil-dump={self.dump}",
            # A quoted source line holds its own marker, which would match itself.
            "-fno-caret-diagnostics",
            "-Rpass=stencil",
        ]
        if self.options.functions:
            plugin.append(f"-fplugin-arg-stencil-functions={self.options.functions}")
        if self.options.targets:
            plugin.append(f"-fplugin-arg-stencil-targets={self.options.targets}")
        built = succeed(
            [*common, *plugin, *["-Rpass-missed=stencil"] * self.options.aarch64, "-o", self.ours]
        )
        if SPLIT_SUM in built.stderr and SPLIT_SUM not in self.source.read_text():
            self.flags = [*self.flags, "-ffp-contract=off"]
            self.build()
            return
        check_warnings(built.stderr, self.source, self.markers)
        check_remarks(built.stderr, self.source, self.markers)
        if fault := find_invalid_image(self.dump):
            raise CheckError(fault)
        for module in self.dump.glob("*.spv") if "OCLOC_DEVICE" in os.environ else ():
            device = ["-device", os.environ["OCLOC_DEVICE"], "-out_dir", str(self.dump)]
            succeed(["ocloc", "compile", "-q", "-spirv_input", *device, "-file", module])

    def check_report(self, report: Report | None, setting: Setting) -> None:
        markers = [marker for marker in self.markers if marker.kind != "warning"]
        limit = self.transfer_limit
        if not markers and not self.options.nests and limit is None:
            return
        if report is None:
            raise CheckError("the program wrote no report")
        rows = [row for row in report.rows if row.file == self.source.name]
        if self.options.nests:
            lines = {row.line for row in rows}
            if len(lines) < self.options.nests:
                raise CheckError(
                    f"nests ran on lines {sorted(lines)}; wanted at least {self.options.nests}"
                )
            unmarked = lines - {marker.line for marker in markers}
            markers += [Marker(line, "parallel") for line in sorted(unmarked)]
        for marker in markers:
            own_rows = [row for row in rows if row.line == marker.line]
            check_placement(marker, own_rows, setting.device)
            if marker.kind in ("parallel", "fused"):
                require_images(self.dump, self.source, marker.line, self.suffixes)
        if setting == TILING:
            check_tiling(markers, rows)
        if limit is not None and report.bytes_crossed > limit:
            raise CheckError(f"{report.bytes_crossed} bytes crossed; wanted at most {limit}")

    def settings(self) -> list[Setting]:
        settings = [Setting("cpu", 1), Setting("cpu", 3), Setting("auto", 3)]
        if self.source.resolve().parent.name == "time":
            settings += [Setting("cpu", 1, TINY_CACHES), Setting("cpu", 8, TINY_CACHES), UNREPORTED]
            settings += [STEPS, Setting("cpu", 2, "4K,1024M", step_work="1")]
        if self.source.resolve().parent.name == "vectors" and not self.options.aarch64:
            settings += [Setting("cpu", 3, vectors=level) for level in ("baseline", "avx2")]
        settings.append(TILING)
        if "OCL_ICD_VENDORS" in os.environ and ".spv" in self.suffixes:
            settings.append(Setting("opencl", 3, step_work="1"))
        if "CUDA_STAND_IN" in os.environ and ".ptx" in self.suffixes:
            settings.append(Setting("cuda", 3, step_work="1"))
        return self.on_each_processor(settings) if self.options.aarch64 else settings

    @staticmethod
    def on_each_processor(settings: list[Setting]) -> list[Setting]:
        """Each has a run on cpu, and they take turns at the other settings."""
        settings = [Setting("cpu", 2)] * (len(aarch64.PROCESSORS) - 2) + settings
        processors = cycle(aarch64.PROCESSORS)
        return [replace(setting, processor=next(processors)) for setting in settings]

    def check_runs(self) -> None:
        arguments = shlex.split(self.options.args)
        want = run(self.plain, arguments)
        if not any(want.lines):
            raise CheckError(f"the plain program printed nothing and ended with {want.status}")

        first = None
        for setting in self.settings():
            name = runs.spelled(setting.variables())
            try:
                got = run(self.ours, arguments, setting)
                check_outcome(want, got, self.options.tolerance, "the plain build")
                if setting.device != "auto":
                    self.check_report(got.report, setting)
                    first = first or got
                    if not self.options.approx:
                        check_outcome(first, got, 0, "one cpu thread")
            except CheckError as error:
                raise CheckError(f"with {name}: {error}") from None
            print(f"agrees: {name}")


def parse_arguments(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        description=__doc__,
        usage=argparse.SUPPRESS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    option = parser.add_argument
    option("source", type=Path)
    option("--plugin", type=Path, default=INPUTS.parents[1] / "build" / "stencil.so")
    option("--functions", help="globs of the functions that get the pragma")
    option("--targets", metavar="LIST", help="the plugin's targets flag")
    option("--aarch64", action="store_true", help="build for that host, and run under qemu-user")
    option("--args", default="", metavar="WORDS", help="the program's arguments")
    option("--tolerance", type=float, default=0, help="relative error allowed on lines led by ~")
    option("--approx", action="store_true", help="those lines may differ between devices too")
    option("--nests", type=int, metavar="N", help="at least N nests ran; unmarked means parallel")
    return parser.parse_known_args(words)


def main() -> int:
    options, flags = parse_arguments(sys.argv[1:])
    try:
        with tempfile.TemporaryDirectory(prefix="stencil-compare-") as scratch:
            comparison = Comparison(options, flags, Path(scratch))
            comparison.build()
            comparison.check_runs()
    except CheckError as error:
        print(f"{options.source}: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
