#!/usr/bin/env python3
"""Builds a C file with and without the plugin and requires the same behaviour on every device.

usage: %{compare} FILE.c [options] [compiler flags]

The plugin's build runs on cpu at 1 and 3 threads, on auto, and on opencl when OCL_ICD_VENDORS is
set. Its output, exit status and written files must be those of the plain build. Every GPU image
is validated, and any warning fails the test. Comments in the source say what else must hold:

  /* parallel */        the nest on this line ran only on the chosen device and has every image
  /* threads */         it ran only on the chosen device or on cpu
  /* serial: REGEX */   it fell back at least once, for a reason that matches
  /* warning: REGEX */  the build warns on this line; the message or one of its notes matches
"""

import argparse
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

INPUTS = Path(__file__).resolve().parent
TIME_LIMIT_SECONDS = 300
IMAGE_SUFFIXES = {"nvptx": ".ptx", "amdgpu": ".hsaco", "spirv": ".spv"}


class CheckError(Exception):
    """Something that the test requires does not hold."""


@dataclass(frozen=True)
class Marker:
    line: int
    kind: str
    pattern: str = ""


@dataclass(frozen=True)
class Row:
    """One row of the STENCIL_REPORT file."""

    file: str
    line: int
    device: str
    reason: str

    def __str__(self) -> str:
        return f"{self.device} ({self.reason})" if self.reason else self.device


@dataclass(frozen=True)
class Outcome:
    """All that one run of a program leaves behind."""

    status: int
    lines: list[str]
    errors: str
    files: dict[Path, bytes]
    rows: list[Row] | None


def call(
    command: list[str | Path], cwd: Path | None = None, **variables: str
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=cwd,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise CheckError(f"{command[0]} did not end in {TIME_LIMIT_SECONDS} s") from None


def succeed(command: list[str | Path]) -> subprocess.CompletedProcess[str]:
    result = call(command)
    if result.returncode:
        words = shlex.join(map(str, command))
        raise CheckError(f"exit status {result.returncode} from {words}\n{result.stderr}")
    return result


def read_markers(source: Path) -> list[Marker]:
    marker = re.compile(r"/\* (?:(parallel|threads)|(serial|warning): (.*?)) \*/")
    return [
        Marker(number, found[1] or found[2], found[3] or "")
        for number, line in enumerate(source.read_text().split("\n"), 1)
        for found in marker.finditer(line)
    ]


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


def validate_images(dump: Path) -> None:
    for image in sorted(dump.glob("*.spv")):
        succeed(["spirv-val", image])
    if shutil.which("ptxas"):
        for image in sorted(dump.glob("*.ptx")):
            succeed(["ptxas", "-arch=sm_90", image, "-o", image.with_suffix(".cubin")])
    for image in sorted(dump.glob("*.hsaco")):
        code = succeed(["llvm-objdump-22", "-d", image]).stdout
        if "s_endpgm" not in code:
            raise CheckError(f"{image.name} has no s_endpgm")
        if unknown := re.search(r"^\s*(<unknown>|\.long|\.byte).*", code, re.MULTILINE):
            raise CheckError(f"{image.name} has an unknown instruction: {unknown[0].strip()}")


def require_images(dump: Path, source: Path, line: int, suffixes: set[str]) -> None:
    name = re.compile(rf"{re.escape(source.stem)}\..+\.{line}\.\d+\..+")
    present = {path.suffix for path in dump.iterdir() if name.fullmatch(path.name)}
    if missing := suffixes - present:
        raise CheckError(f"line {line}: the nest has no {' or '.join(sorted(missing))} image")


def read_report(report: Path) -> list[Row] | None:
    if not report.exists():
        return None
    return [
        Row(Path(row["file"]).name, row["line"], row["device"].split(":")[0], row["reason"] or "")
        for row in json.loads(report.read_text())["nests"]
        if row["launches"]
    ]


def run(program: Path, arguments: list[str], **variables: str) -> Outcome:
    """Runs a program in an empty directory of its own."""
    directory = Path(tempfile.mkdtemp(dir=program.parent))
    report = directory.with_suffix(".json")
    result = call([program, *arguments], directory, STENCIL_REPORT=str(report), **variables)
    written = (path for path in directory.rglob("*") if path.is_file())
    return Outcome(
        status=result.returncode,
        lines=result.stdout.split("\n"),
        errors=result.stderr,
        files={path.relative_to(directory): path.read_bytes() for path in written},
        rows=read_report(report),
    )


def words_agree(want: str, got: str, tolerance: float) -> bool:
    try:
        return want == got or math.isclose(float(want), float(got), rel_tol=tolerance)
    except ValueError:
        return False


def lines_agree(want: str, got: str, tolerance: float) -> bool:
    if want == got:
        return True
    if not (tolerance and want.startswith("~") and got.startswith("~")):
        return False
    pairs = zip_longest(want[1:].split(), got[1:].split(), fillvalue="")
    return all(words_agree(a, b, tolerance) for a, b in pairs)


def check_outcome(want: Outcome, got: Outcome, tolerance: float, reference: str) -> None:
    if got.status != want.status:
        raise CheckError(f"exit status {got.status}; {reference} has {want.status}\n{got.errors}")
    pairs = zip_longest(want.lines, got.lines, fillvalue="<end of output>")
    for number, (a, b) in enumerate(pairs, 1):
        if not lines_agree(a, b, tolerance):
            raise CheckError(f"output line {number} is {b!r}; {reference} has {a!r}")
    for path in sorted(want.files.keys() | got.files.keys()):
        if want.files.get(path) != got.files.get(path):
            raise CheckError(f"the file {path} differs from that of {reference}")


def check_placement(marker: Marker, rows: list[Row], device: str) -> None:
    if marker.kind == "serial":
        holds = any(r.device == "serial" and re.search(marker.pattern, r.reason) for r in rows)
        wanted = f"serial with a reason like /{marker.pattern}/"
    else:
        allowed = {device, "cpu"} if marker.kind == "threads" else {device}
        holds = bool(rows) and all(row.device in allowed for row in rows)
        wanted = " or ".join(sorted(allowed))
    if not holds:
        ran_on = ", ".join(map(str, rows)) or "nothing"
        raise CheckError(f"line {marker.line}: the nest ran on {ran_on}; wanted {wanted}")


class Comparison:
    """The two builds of one source file, and the checks on their runs."""

    def __init__(self, options: argparse.Namespace, flags: list[str], scratch: Path) -> None:
        self.options = options
        self.flags = flags
        self.source: Path = options.source
        self.markers = read_markers(self.source)
        self.plain, self.ours, self.dump = scratch / "plain", scratch / "ours", scratch / "dump"
        targets = options.targets.split(",") if options.targets else IMAGE_SUFFIXES
        kinds = {target.split(":")[0] for target in targets}
        self.suffixes = {suffix for kind, suffix in IMAGE_SUFFIXES.items() if kind in kinds}

    def build(self) -> None:
        compiler = "clang++-22" if self.source.suffix == ".cpp" else "clang-22"
        common: list[str | Path] = [compiler, "-O2", f"-I{INPUTS}", self.source, *self.flags, "-lm"]
        succeed([*common, "-Wno-unknown-pragmas", "-o", self.plain])

        self.dump.mkdir()
        plugin = [
            f"-fplugin={self.options.plugin.resolve()}",
            f"-fplugin-arg-stencil-dump={self.dump}",
            # A quoted source line holds its own marker, which would match itself.
            "-fno-caret-diagnostics",
        ]
        if self.options.targets:
            plugin.append(f"-fplugin-arg-stencil-targets={self.options.targets}")
        built = succeed([*common, *plugin, "-o", self.ours])
        check_warnings(built.stderr, self.source, self.markers)
        validate_images(self.dump)

    def check_report(self, rows: list[Row] | None, device: str) -> None:
        markers = [marker for marker in self.markers if marker.kind != "warning"]
        if not markers and not self.options.nests:
            return
        if rows is None:
            raise CheckError("the program wrote no report")
        rows = [row for row in rows if row.file == self.source.name]
        if self.options.nests:
            lines = {row.line for row in rows}
            if len(lines) < self.options.nests:
                raise CheckError(
                    f"nests ran on lines {sorted(lines)}; wanted at least {self.options.nests}"
                )
            unmarked = lines - {marker.line for marker in markers}
            markers += [Marker(line, "parallel") for line in sorted(unmarked)]
        for marker in markers:
            check_placement(marker, [row for row in rows if row.line == marker.line], device)
            if marker.kind == "parallel":
                require_images(self.dump, self.source, marker.line, self.suffixes)

    def check_runs(self) -> None:
        arguments = shlex.split(self.options.args)
        want = run(self.plain, arguments)
        if not any(want.lines):
            raise CheckError(f"the plain program printed nothing and ended with {want.status}")

        settings = [("cpu", "1"), ("cpu", "3"), ("auto", "3")]
        if "OCL_ICD_VENDORS" in os.environ and ".spv" in self.suffixes:
            settings.append(("opencl", "3"))
        first = None
        for device, threads in settings:
            setting = f"STENCIL_DEVICE={device} STENCIL_THREADS={threads}"
            try:
                got = run(self.ours, arguments, STENCIL_DEVICE=device, STENCIL_THREADS=threads)
                check_outcome(want, got, self.options.tolerance, "the plain build")
                if device != "auto":
                    self.check_report(got.rows, device)
                    first = first or got
                    if not self.options.approx:
                        check_outcome(first, got, 0, "one cpu thread")
            except CheckError as error:
                raise CheckError(f"with {setting}: {error}") from None
            print(f"agrees: {setting}")


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        description=__doc__,
        usage=argparse.SUPPRESS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    option = parser.add_argument
    option("source", type=Path)
    option("--plugin", type=Path, default=INPUTS.parents[1] / "build" / "stencil.so")
    option("--targets", metavar="LIST", help="the plugin's targets flag")
    option("--args", default="", metavar="WORDS", help="the program's arguments")
    option("--tolerance", type=float, default=0, help="relative error allowed on lines led by ~")
    option("--approx", action="store_true", help="those lines may differ between devices too")
    option("--nests", type=int, metavar="N", help="at least N nests ran; unmarked means parallel")
    return parser.parse_known_args()


def main() -> int:
    options, flags = parse_arguments()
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
