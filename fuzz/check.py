"""Builds a case with and without the plugin, and requires the same output of every run."""

import re
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from fuzz.case import Case, Variables
from fuzz.oracle import Oracle
from fuzz.tools import (
    GPUS,
    FaultError,
    build_with_plugin,
    call,
    clang,
    require_same_status,
    run_briefly,
    succeed,
)
from scripts import aarch64
from scripts.images import find_invalid_image
from scripts.report import Row, read_report
from scripts.runs import on_stand_in

HARNESS = Path(__file__).parent / "harness"
# Unoptimised plain builds also show that the generator keeps to defined behaviour.
TRAPS = ["-fsanitize=undefined,float-cast-overflow", "-fsanitize-trap=all"]


def _count_nests(case: Case, rows: list[Row], device: str) -> int:
    """Those that ran on the device in most of their launches."""
    count = 0
    for lines in case.program.nests:
        own = [row for row in rows if row.line in lines]
        there = sum(row.launches for row in own if row.device.startswith(device))
        count += 2 * there > sum(row.launches for row in own)
    return count


class Checker:
    def __init__(self, plugin: Path, scratch: Path, is_aarch64: bool) -> None:
        self.plugin, self.scratch = plugin, scratch
        host = aarch64.FLAGS if is_aarch64 else []
        # gcc's driver starts in a tenth of the time.
        self.linker: list[str | Path] = clang(*host) if host else ["gcc", "-fuse-ld=gold"]
        self.objects = [scratch / f"{name}.o" for name in ("harness", "process")]
        self.both = scratch / "both.o"
        for file in [*self.objects, self.both]:
            command = clang(*host, "-O2", "-c", HARNESS / f"{file.stem}.c", "-o", file)
            succeed("the harness does not build", command)

    def _build(self, case: Case, directory: Path, tally: Counter[str]) -> Path:
        source, program, dump = directory / "case.c", directory / "case", directory / "dump"
        source.write_text(case.program.text)
        plain, ours = directory / "plain.o", directory / "ours.o"
        common: list[str | Path] = ["-c", source, f"-I{HARNESS}", *case.flags]
        traps = TRAPS if "-O0" in case.flags else []
        succeed("the generator is wrong", clang(*common, *traps, "-Dmain=plain_main", "-o", plain))
        flags = [*case.plugin_flags, "-Dmain=plugin_main"]
        if not any(flag.endswith("=none") for flag in flags):
            flags.append(f"-fplugin-arg-stencil-dump={dump}")
        diagnostics = build_with_plugin(self.plugin, *common, *flags, "-DFIRST_FILE", "-o", ours)
        parts = [plain, ours]
        if case.program.has_two_files:
            parts.append(directory / "second.o")
            common += ["-DSECOND_FILE", "-o", parts[-1]]
            if case.has_plain_second_file:
                succeed("the generator is wrong", clang(*common, "-Dmain=plugin_main"))
            else:
                diagnostics += build_with_plugin(self.plugin, *common, *flags)
        tally.update(
            f"refused: {name}" for name in set(re.findall(r"\[([a-z-]+)\] \[", diagnostics))
        )
        if fault := find_invalid_image(dump):
            raise FaultError("an image is not valid", fault)
        self._link(case, program, self.both, *parts)
        return program

    def _link(self, case: Case, program: Path, *parts: Path) -> None:
        link = [*self.linker, *self.objects, *parts]
        if case.own_names:
            link += ["-fno-builtin", *case.own_names, HARNESS / "names.c"]
        succeed("the link fails", [*link, "-lm", "-o", program])

    def _witness(self, case: Case, directory: Path, level: str) -> str:
        """The output of the plain build at another level."""
        part, program = directory / "witness.o", directory / "witness"
        command = clang("-c", directory / "case.c", f"-I{HARNESS}", *case.flags, level, "-o", part)
        succeed("the generator is wrong", command)
        self._link(case, program, part)
        return succeed("the generator is wrong", [*aarch64.emulator_for(program), program]).stdout

    def _environment(self, run: Variables, report: Path) -> Variables:
        # Without a report, small nests under `auto` take a shorter way.
        reported = {} if run["STENCIL_DEVICE"] == "auto" else {"STENCIL_REPORT": str(report)}
        if run["STENCIL_DEVICE"] == "cuda":
            run = run | on_stand_in()
        return run | reported | {"POCL_CACHE_DIR": str(self.scratch / "pocl")}

    def check(self, case: Case) -> Counter[str]:
        """Raises a FaultError, or else returns what there is to count."""
        tally = Counter(programs=1, nests=len(case.program.nests), images=int(case.has_all_images))
        with tempfile.TemporaryDirectory(dir=self.scratch) as directory:
            program = self._build(case, Path(directory), tally)
            want = call([*aarch64.emulator_for(program), program, "plain"])
            if want.returncode:
                detail = f"exit status {want.returncode}\n{want.stderr}"
                raise FaultError("the generator is wrong", detail)
            oracle = Oracle(case, want.stdout, partial(self._witness, case, Path(directory)))
            for number, run in enumerate(case.runs):
                report = Path(directory) / f"{number}.json"
                got = run_briefly(program, self._environment(run, report))
                require_same_status(want, got, run)
                oracle.check(got.stdout, run)
                rows = read_report(report)
                for row in rows:
                    tally["tiled" if row.kind == "cpu" else f"{row.kind} fused"] |= bool(row.tiled)
                    tally["tiled solvers"] |= bool(row.tiled) and case.program.is_solver
                if number == 0:
                    tally["accelerated"] = _count_nests(case, rows, "cpu")
                    tally["cold"] = any("may be reached" in (row.reason or "") for row in rows)
                if (device := run["STENCIL_DEVICE"]) in GPUS:
                    tally[device] = 1
                    tally[f"{device} nests"] = len(case.program.nests)
                    tally[f"{device} accelerated"] = _count_nests(case, rows, device)
        tally.update(solvers=int(case.program.is_solver), files=int(case.program.has_two_files))
        kinds = case.program.process.kinds
        tally.update(f"process: {kind}" for kind in kinds)
        tally.update(
            processes=int(bool(kinds)), trials=len(oracle.want), excused=len(oracle.excused)
        )
        tally.update(trapped=sum(bool(trial["trap", 0]) for trial in oracle.want))
        return tally
