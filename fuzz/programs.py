"""The hunt among generated programs."""

import shlex
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from fuzz.case import Case, Mix, make_case
from fuzz.check import HARNESS, Checker
from fuzz.choices import Tree
from fuzz.generate.process import KINDS
from fuzz.shrink import shrink
from fuzz.tools import GPUS, FaultError, spelled
from scripts.runs import CLANG

PROGRESS_EVERY = 50


@dataclass(frozen=True)
class Hunt:
    checker: Checker
    mix: Mix
    keep: Path
    shrinks: bool

    def _case(self, tree: Tree) -> Case:
        return make_case(tree, self.mix)

    def _save(self, seed: int, case: Case, fault: FaultError) -> Path:
        path = self.keep / f"{seed}.c"
        plugin = [f"-fplugin={self.checker.plugin}", *case.plugin_flags]
        build = [CLANG, *case.flags, *plugin, f"-I{HARNESS}", *case.own_names]
        build += [str(HARNESS / f"{name}.c") for name in ("harness", "process", "names")]
        lines = [*str(fault).split("\n"), shlex.join([*build, path.name, "-lm"])]
        self.keep.mkdir(parents=True, exist_ok=True)
        path.write_text(case.program.text + "".join(f"// {line}\n" for line in lines))
        return path

    def _shrink(self, seed: int, original: Case, first: FaultError) -> None:
        runs = [run for run in original.runs if first.kind.endswith(spelled(run))]

        def fails(tree: Tree) -> bool:
            case = replace(self._case(tree), runs=runs)
            try:
                self.checker.check(case)
            except FaultError as fault:
                if fault.kind == first.kind:
                    self._save(seed, case, fault)
                    return True
            return False

        def describe(tree: Tree) -> str:
            case = self._case(tree)
            return case.program.text + " ".join(case.flags)

        shrink(seed, describe, fails)

    def _try(self, seed: int) -> Counter[str]:
        case = self._case(Tree(seed))
        try:
            return self.checker.check(case)
        except FaultError as fault:
            print(f"seed {seed}: {fault}\n  kept as {self._save(seed, case, fault)}")
            if self.shrinks:
                self._shrink(seed, case, fault)
            return Counter(programs=1, failures=1)

    def run(self, seeds: range, jobs: int) -> int:
        """Returns the number of failures."""
        tally = Counter[str]()
        with ThreadPoolExecutor(jobs) as pool:
            for counts in pool.map(self._try, seeds):
                tally += counts
                if tally["programs"] % PROGRESS_EVERY == 0 and tally["programs"] < len(seeds):
                    print(_summary(tally))
        refusals = [(name, count) for name, count in tally.most_common() if "refused: " in name]
        listed = ", ".join(f"{name.split()[1]} {count}" for name, count in refusals)
        print(f"Programs with a refused loop, time loops included: {listed or 'none'}")
        print(f"{tally['cold']} programs had a nest whose cold path was taken")
        print(
            f"{tally['solvers']} programs were solvers, of which {tally['tiled solvers']} were"
            f" tiled in time; {tally['files']} programs had two files"
        )
        kinds = ", ".join(f"{kind} {tally[f'process: {kind}']}" for kind in KINDS)
        print(
            f"{tally['processes']} programs changed their process ({kinds}); {tally['trapped']} of"
            f" {tally['trials']} trials trapped, and {tally['excused']} differed only where clang"
            " leaves the result open"
        )
        print(
            f"{tally['tiled']} programs were tiled in time, and {tally['images']} had images for"
            " all targets"
        )
        for device, title in GPUS.items():
            print(
                f"{tally[device]} ran on {title}, which took {tally[f'{device} accelerated']} of"
                f" their {tally[f'{device} nests']} nests and fused the steps of"
                f" {tally[f'{device} fused']}"
            )
        print(_summary(tally))
        return tally["failures"]


def _summary(tally: Counter[str]) -> str:
    share = tally["accelerated"] / max(tally["nests"], 1)
    return (
        f"{tally['programs']} programs ran, {tally['failures']} failed;"
        f" {tally['accelerated']} of {tally['nests']} nests were accelerated ({share:.0%})"
    )
