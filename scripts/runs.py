"""Builds programs, runs them and compares the runs, for the tests, fuzzer, demo and benchmarks."""

import hashlib
import math
import os
import re
import shlex
import shutil
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from scripts.aarch64 import emulator_for
from scripts.report import Report, load_report

TIME_LIMIT_SECONDS = 600  # only a deadlock takes so long, even on a busy machine
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
LLVM = os.environ.get("STENCIL_LLVM", "22")  # which ./dev and the tests set
CLANG, CLANGXX = f"clang-{LLVM}", f"clang++-{LLVM}"
HAS_SPIRV = int(LLVM) >= 22  # as targets/spirv/spirv.c says
NO_LINE = "<end of output>"
Command = Sequence[str | Path]
Result = subprocess.CompletedProcess[str]


class RunError(Exception):
    """A build or a run is not as it must be. Faults of one `kind` differ only in their detail."""

    def __init__(self, kind: str, detail: str = "") -> None:
        super().__init__(f"{kind}: {detail.strip()}" if detail else kind)
        self.kind = kind


@dataclass(frozen=True)
class Inputs:
    """What a program finds when it starts."""

    arguments: list[str]
    stdin: bytes = b""
    # From the relative name of a copy to its original, parents first.
    entries: dict[Path, Path] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    """All that one run of a program leaves behind."""

    status: int | None  # None if the program was stopped at its time limit
    seconds: float
    lines: list[str]
    errors: str
    files: dict[Path, str]  # the digest of each file written
    report: Report | None


def spelled(variables: Mapping[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in variables.items())


def on_stand_in() -> dict[str, str]:
    """The variables that run a program's PTX on the interpreter that ./dev has built."""
    own = os.environ["CUDA_STAND_IN"]
    folders = [own, f"{own}/aarch64", os.environ.get("LD_LIBRARY_PATH")]
    return {"STENCIL_DEVICE": "cuda", "LD_LIBRARY_PATH": ":".join(filter(None, folders))}


def call(
    command: Command, environment: Mapping[str, str] | None = None, directory: Path | None = None
) -> Result:
    try:
        return subprocess.run(
            command,
            cwd=directory,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="backslashreplace",
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise RunError("a hang", f"{command[0]} ran for {TIME_LIMIT_SECONDS} s") from None


def succeed(command: Command) -> Result:
    result = call(command)
    if result.returncode:
        kind = f"exit status {result.returncode} from {shlex.join(map(str, command))}"
        raise RunError(kind, result.stdout + result.stderr)
    return result


def _keep_written(directory: Path) -> dict[Path, str]:
    """Removes the copies that the program left alone, and returns the digests of the rest."""
    written = {}
    for path in sorted(directory.rglob("*"), reverse=True):
        if path.is_symlink():
            continue
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
        elif path.is_file() and path.stat().st_mtime_ns == 0:
            path.unlink()
        elif path.is_file():
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            written[path.relative_to(directory)] = digest
    return written


def run_in(
    directory: Path,
    program: Path,
    inputs: Inputs,
    variables: Mapping[str, str],
    limit: float | None = None,
) -> Outcome:
    """Runs a program in a new or empty directory, and leaves there the files that it wrote.

    The report goes beside the directory, unless the variables say otherwise.
    """
    directory.mkdir(exist_ok=True)
    for name, original in inputs.entries.items():
        if original.is_dir():
            (directory / name).mkdir()
        else:
            shutil.copy(original, directory / name)
            os.utime(directory / name, ns=(0, 0))

    report = directory.with_suffix(".json")
    called = "./program"  # the same argv[0] for every build
    emulator = emulator_for(program)
    start = time.perf_counter()
    try:
        result = subprocess.run(
            [
                *([*emulator, "-0", called, str(program)] if emulator else [called]),
                *inputs.arguments,
            ],
            executable=None if emulator else program,
            cwd=directory,
            env={**os.environ, "STENCIL_REPORT": str(report), **variables},
            input=inputs.stdin,
            capture_output=True,
            timeout=limit,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Outcome(None, time.perf_counter() - start, [], "", _keep_written(directory), None)
    return Outcome(
        status=result.returncode,
        seconds=time.perf_counter() - start,
        lines=result.stdout.decode(errors="backslashreplace").split("\n"),
        errors=result.stderr.decode(errors="backslashreplace"),
        files=_keep_written(directory),
        report=load_report(report),
    )


def differing_lines(want: list[str], got: list[str]) -> Iterator[tuple[int, str, str]]:
    """Each with its number, from 1."""
    pairs = zip_longest(want, got, fillvalue=NO_LINE)
    return ((number, a, b) for number, (a, b) in enumerate(pairs, 1) if a != b)


def differing_files(want: Outcome, got: Outcome) -> list[Path]:
    return sorted({name for name, _ in want.files.items() ^ got.files.items()})


def relative_difference(want: str, got: str) -> float:
    """The largest over the lines' numbers; infinite if anything else but spacing differs."""
    if NUMBER.sub(" # ", want).split() != NUMBER.sub(" # ", got).split():
        return math.inf
    pairs = zip(map(float, NUMBER.findall(want)), map(float, NUMBER.findall(got)), strict=True)
    return max((abs(a - b) / max(abs(a), abs(b)) for a, b in pairs if a != b), default=0)


def only_rounding_differs(want: str, got: str, tolerance: float) -> bool:
    """A program leads a line by ~ if a clause lets its numbers differ."""
    return want.startswith("~") and tolerance > 0 and relative_difference(want, got) <= tolerance
