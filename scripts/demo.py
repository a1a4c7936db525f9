"""`./dev demo`: runs a program with and without the plugin, and compares what it computes.

usage: python3 -m scripts.demo BUILD_DIRECTORY [FILE.c [compiler flags] [-- program arguments]]

Each run has a directory of its own under BUILD_DIRECTORY/demo, which keeps the files it wrote.
"""

import math
import os
import re
import select
import shlex
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from bench.openmp import with_pragma_on_nests
from scripts.nearby import nearby_entries
from scripts.report import Row
from scripts.runs import (
    CLANG,
    HAS_SPIRV,
    NO_LINE,
    Inputs,
    Outcome,
    RunError,
    call,
    differing_files,
    differing_lines,
    relative_difference,
    run_in,
)

HEAT = Path(__file__).resolve().parents[1] / "examples" / "heat.c"
SMALL_PLATE = ["900", "600", "400"]
MOST_LINES_SHOWN = 8
CLAUSE_TOLERANCE = 1e-3
EVERY_FUNCTION = "-fplugin-arg-stencil-functions=*"
VARIES = "what also changes between two runs without the plugin"

PRAGMA = re.compile(r"^\s*#\s*pragma\s+stencil\b.*", re.MULTILINE)
INEXACT_CLAUSE = re.compile(r"\b(reduction|approx)\b")
CLOCK_SYMBOL = re.compile(
    rb"\0(clock|clock_gettime|gettimeofday|getrusage|times?|timespec_get|\w+_[wW]time)[\0@]"
)
TIMING_WORD = re.compile(
    r"tim(e|ing)|elapsed|took|wall|cpu|clock|speed|flop|lups|/s\b|(\b|\d)[mun]?s(ec(ond)?s?)?\b",
    re.IGNORECASE,
)


@dataclass
class Differences:
    """How a run differs from the plain one. Each entry is text to show."""

    wrong: list[str] = field(default_factory=list)
    excused: dict[str, list[str]] = field(default_factory=dict)  # by their explanation


def shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def show(entries: list[str], indent: str = "    ") -> None:
    for entry in entries[:MOST_LINES_SHOWN]:
        for line in entry.split("\n"):
            print(f"{indent}{line[:200]}")
    if len(entries) > MOST_LINES_SHOWN:
        print(f"{indent}... and {len(entries) - MOST_LINES_SHOWN} more")


def show_nests(rows: list[Row]) -> None:
    if not rows:
        print("    No nest was launched.")
    for row in rows:
        launches = f"{row.launches:,} launch{'' if row.launches == 1 else 'es'}"
        if row.tiled:
            launches += f" ({row.tiled:,} tiled in time)"
        reason = f" ({row.reason})" if row.reason else ""
        print(
            f"    {row.place} in {row.function}: {row.device}{reason}, "
            f"{launches}, {row.points:,} points, {row.seconds:.2f} s"
        )


def ending(status: int | None) -> str:
    if status is not None and status < 0:
        return f"signal {-status} ({signal.strsignal(-status)})"
    return f"exit status {status}"


def waiting_input() -> bytes:
    """Standard input, if it comes from a file or a pipe; every run gets the same bytes."""
    if sys.stdin is None or sys.stdin.isatty() or not select.select([sys.stdin], [], [], 0)[0]:
        return b""
    return sys.stdin.buffer.read()


def devices(has_pragmas: bool) -> list[str]:
    """Values for STENCIL_DEVICE: the user's own, or else one for each device in sight."""
    if chosen := os.environ.get("STENCIL_DEVICE"):
        return [chosen]
    if not has_pragmas:  # a named device would take even the smallest nests
        return ["auto"]
    present = {
        "cpu": True,
        "cuda,cpu": Path("/dev/nvidiactl").exists(),
        "hip,cpu": Path("/dev/kfd").exists(),
        "opencl": HAS_SPIRV and "OCL_ICD_VENDORS" in os.environ,
    }
    return [device for device, there in present.items() if there]


def is_pocl(device: str) -> bool:
    return device == "opencl" and "pocl" in os.environ.get("OCL_ICD_VENDORS", "")


class Demo:
    def __init__(self, build: Path, source: Path, flags: list[str], inputs: Inputs) -> None:
        self.source = source
        self.inputs = inputs
        self.command = [CLANG, "-O2", shown(source), *flags, "-lm"]
        self.plugin = build / "stencil.so"
        self.home = build / "demo"
        self.runs = self.home
        self.seconds: dict[str, float] = {}  # of the plugin's build, by device
        self.plain_program = self.home / "without-plugin"
        self.our_program = self.home / "with-plugin"

    def compile(self, program: Path, *flags: str) -> bool:
        command = [*self.command, *flags]
        print(f"  {shlex.join(command)}")
        return subprocess.call([*command, "-o", program], stdin=subprocess.DEVNULL) == 0

    @cached_property
    def pragmas(self) -> list[str]:
        return PRAGMA.findall(call([*self.command, "-E", "-w", "-Qunused-arguments"]).stdout)

    @cached_property
    def waives_exactness(self) -> bool:
        return any(INEXACT_CLAUSE.search(pragma) for pragma in self.pragmas)

    @cached_property
    def reads_clock(self) -> bool:
        return CLOCK_SYMBOL.search(self.plain_program.read_bytes()) is not None

    @cached_property
    def plain(self) -> Outcome:
        return run_in(self.runs / "plain", self.plain_program, self.inputs, {})

    @cached_property
    def plain_again(self) -> Outcome:
        """Run only if a difference needs explaining."""
        return run_in(self.runs / "plain-again", self.plain_program, self.inputs, {})

    def build(self) -> None:
        shutil.rmtree(self.home, ignore_errors=True)
        self.home.mkdir()
        print(f"\nBuilding {shown(self.source)} without and with the plugin:")
        if not self.compile(self.plain_program, "-Wno-unknown-pragmas"):
            raise RunError(
                "It does not build even without the plugin. "
                "Other source files and flags such as -I, -D and -l go after the file's name."
            )
        if not os.access(self.plain_program, os.X_OK):
            raise RunError("These flags make no program to run.")
        finds_loops = not self.pragmas and not any("-functions=" in flag for flag in self.command)
        choice = [EVERY_FUNCTION] if finds_loops else []
        if not self.compile(self.our_program, f"-fplugin={shown(self.plugin)}", *choice):
            raise RunError("It builds without the plugin but not with it; see the error above.")

    def excuse(self, number: int, want: str, got: str) -> str | None:
        """Why a line of output may differ, if it may."""
        difference = relative_difference(want, got)
        if self.waives_exactness and difference <= CLAUSE_TOLERANCE:
            return "rounding, which `reduction` and `approx` allow"
        if self.reads_clock and difference < math.inf and TIMING_WORD.search(want):
            return "lines that look like timings"
        if want != NO_LINE and self.plain_again.lines[number - 1 : number] != [want]:
            return VARIES
        return None

    def differences(self, ours: Outcome) -> Differences:
        found = Differences()

        def record(excuse: str | None, entry: str) -> None:
            (found.excused.setdefault(excuse, []) if excuse else found.wrong).append(entry)

        if ours.status != self.plain.status:
            record(None, f"it ended with {ending(ours.status)}, not {ending(self.plain.status)}")
        for number, want, got in differing_lines(self.plain.lines, ours.lines):
            entry = f"line {number:<4} without: {want}\n{'':9} with:    {got}"
            record(self.excuse(number, want, got), entry)
        for name in differing_files(self.plain, ours):
            varies = name in differing_files(self.plain, self.plain_again)
            record(VARIES if varies else None, f"the file {name}")
        return found

    def show_plain_run(self) -> None:
        print("\nWithout the plugin:", end=" ", flush=True)
        print(f"{self.plain.seconds:.2f} s")
        show("\n".join(self.plain.lines).splitlines(), "    | ")
        if self.plain.status:
            show(self.plain.errors.splitlines(), "    | ")
            print(f"    It ended with {ending(self.plain.status)}.")

    def show_verdict(self, ours: Outcome) -> bool:
        found = self.differences(ours)
        if found.wrong:
            print("    The results are DIFFERENT:")
            show(found.wrong, "      ")
            if ours.status != self.plain.status:
                show(ours.errors.splitlines(), "    | ")
            elif self.waives_exactness:
                print("    A `reduction` or `approx` clause allows rounding to differ.")
            return False
        files = sorted(map(str, ours.files))
        compared = ["output", "exit status", *(files if len(files) < 4 else ["all files written"])]
        print(f"    The results are identical ({', '.join(compared)})", end="")
        print(", apart from" if found.excused else ".")
        for excuse, entries in found.excused.items():
            print(f"    {excuse}:")
            show(entries, "      ")
        return True

    def show_run(self, device: str) -> bool:
        """Runs the plugin's build on a device, and tells whether all was well."""
        name = re.sub(r"\W", "-", device)
        variables = {"STENCIL_DEVICE": device}
        limit = 120 + 30 * self.plain.seconds
        print(f"\nWith the plugin, STENCIL_DEVICE={device}:", end=" ", flush=True)
        ours = run_in(self.runs / f"on-{name}", self.our_program, self.inputs, variables, limit)
        if ours.status is None:
            print(f"stopped after {limit:.0f} s, with nothing to compare.")
            return False
        print(f"{ours.seconds:.2f} s, {self.plain.seconds / ours.seconds:.2f}x the speed")
        self.seconds[device] = ours.seconds
        if is_pocl(device):
            print(
                "    pocl runs the GPU kernel on the CPU: it shows the results, not a GPU's speed."
            )
        rows = ours.report.rows if ours.report else []
        show_nests(rows)
        if self.plain.status and not rows:
            raise RunError(
                "The program fails before any nest has run. Its arguments go after `--`; it finds "
                "copies of the files under the current directory and beside its source."
            )
        return self.show_verdict(ours)

    def show_device(self, device: str) -> bool:
        return self.show_run(device)

    def run(self) -> bool:
        self.build()
        self.show_plain_run()
        verdicts = [self.show_device(device) for device in devices(bool(self.pragmas))]
        print(f"\nThe programs and the files they wrote are in {shown(self.home)}/")
        return all(verdicts)


class HeatDemo(Demo):
    """The default example, which also shows what the pragma gains from being on the time loop."""

    def show_device(self, device: str) -> bool:
        if is_pocl(device):
            return self.show_small_plate(device)
        return self.show_run(device) and (device != "cpu" or self.show_pragma_on_nest())

    def show_small_plate(self, device: str) -> bool:
        print(f"\npocl is slow, so it gets a smaller plate: {' '.join(SMALL_PLATE)}")
        small = Demo(self.home.parent, self.source, [], replace(self.inputs, arguments=SMALL_PLATE))
        small.runs = self.home / "small"
        small.runs.mkdir()
        small.show_plain_run()
        return small.show_run(device)

    def show_pragma_on_nest(self) -> bool:
        source, program = self.home / "pragma-on-nest.c", self.home / "pragma-on-nest"
        source.write_text(with_pragma_on_nests(self.source))
        print("\nWith the pragma on the inner nest instead, as for OpenMP:", end=" ", flush=True)
        command = [CLANG, "-O2", f"-fplugin={self.plugin}", str(source), "-lm"]
        if subprocess.call([*command, "-o", program], stdin=subprocess.DEVNULL):
            raise RunError("It does not build that way; see the error above.")
        nest = run_in(self.runs / "on-nest", program, self.inputs, {"STENCIL_DEVICE": "cpu"})
        print(f"{nest.seconds:.2f} s, {self.plain.seconds / nest.seconds:.2f}x the speed")
        print(
            "    Each step then passes through memory on its own. "
            f"The pragma on the time loop is {nest.seconds / self.seconds['cpu']:.2f}x as fast."
        )
        return self.show_verdict(nest)


def main() -> int:
    build, *words = sys.argv[1:]
    source = Path(words[0]) if words else HEAT
    split = words.index("--") if "--" in words else len(words)
    nearby = [Path.cwd(), source.resolve().parent] if words else []
    inputs = Inputs(
        arguments=words[split + 1 :],
        stdin=waiting_input() if words else b"",
        entries=nearby_entries(list(dict.fromkeys(nearby)), skip=Path(build)),
    )
    demo = (Demo if words else HeatDemo)(Path(build).resolve(), source, words[1:split], inputs)
    try:
        return 0 if demo.run() else 1
    except RunError as error:
        print(f"\n{error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main())
