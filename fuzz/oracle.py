"""Decides whether a run's output is one that the promise allows.

Arrays must have the bits of the plain build. But clang's optimiser assumes the default rounding,
no traps, no reader of the flags, one address for each byte and the library's own functions. Where a
trial breaks such an assumption, the plain build may differ from itself at another level, and what
differs there is outside the promise. Those builds are the witnesses.
"""

import re
from collections import Counter
from collections.abc import Callable

from fuzz.case import Case, Variables
from fuzz.generate.process import MAPPED_TWICE
from fuzz.tools import GPUS, FaultError, spelled

WITNESS_LEVELS = ["-O0", "-O2", "-O3"]
INEXACT = 0x20
Key = tuple[str, int]  # a name, and how many values had it before
Trial = dict[Key, int]


def read_trials(output: str) -> list[Trial]:
    trials: dict[str, Trial] = {}
    seen = Counter[tuple[str, str]]()
    for number, name, value in re.findall(r"^trial (\d+), (.*): (\w+)$", output, re.MULTILINE):
        trials.setdefault(number, {})[name, seen[number, name]] = int(value, 16)
        seen[number, name] += 1
    return list(trials.values())


def _results(trial: Trial) -> Trial:
    return {key: value for key, value in trial.items() if key[0] not in ("errno", "flags")}


class Oracle:
    def __init__(self, case: Case, output: str, witness: Callable[[str], str]) -> None:
        """`witness` returns the output of the plain build at a level."""
        self.case, self.want, self._witness = case, read_trials(output), witness
        self._witnesses: list[list[Trial]] = []
        self.excused: set[int] = set()  # trials

    def _others(self, number: int) -> list[Trial]:
        if not self._witnesses:
            self._witnesses = [read_trials(self._witness(level)) for level in WITNESS_LEVELS]
        return [trials[number] for trials in self._witnesses]

    def _is_open(self, number: int, key: Key) -> bool:
        """Whether clang itself gives another result at another level."""
        state, flags = self.case.program.states[number], self.case.flags
        # The vectoriser's own test for overlap compares addresses.
        misleads_vectoriser = state.sharing == MAPPED_TWICE and not {"-O0", "-O1"} & set(flags)
        if not (state.rounding or state.traps or misleads_vectoriser or self.case.own_names):
            return False
        want = self.want[number]
        return any(other.get(key) != want.get(key) for other in self._others(number))

    def _find_wrong_result(self, number: int, got: Trial) -> Key | None:
        want, trap = self.want[number], ("trap", 0)
        keys = [*_results(want | got)]
        # An optimised loop has no fixed state at its trap, which may come early for a vector.
        if want[trap] != got.get(trap) or (want[trap] and "-O0" not in self.case.flags):
            keys = [trap]
        wrong = [key for key in keys if want.get(key) != got.get(key)]
        return next((key for key in wrong if not self._is_open(number, key)), None)

    def _has_right_errno(self, number: int, got: int) -> bool:
        key = ("errno", 0)
        return (
            got == self.want[number][key]
            or "-fno-math-errno" in self.case.flags
            or any(other.get(key) != self.want[number][key] for other in self._others(number))
        )

    def _has_right_flags(self, number: int, got: int) -> bool:
        """It has each flag that all levels raise. Without a guard, it has none that none raises."""
        key = ("flags", 0)
        least = most = self.want[number][key]
        has_guard = self.case.program.has_guard
        if self.case.program.drops_results:  # which then raise nothing
            got |= least
        if self.case.program.converts_and_back:
            got |= least & INEXACT
        if got == least or (has_guard and got & least == least):
            return True
        for other in self._others(number):
            least, most = least & other.get(key, 0), most | other.get(key, 0)
        return got & least == least and (has_guard or got | most == most)

    def _find_fault(self, number: int, got: Trial, keeps_errors: bool) -> Key | None:
        want = self.want[number]
        if wrong := self._find_wrong_result(number, got):
            return wrong
        if _results(got) != _results(want):
            self.excused.add(number)
        elif keeps_errors and not want["trap", 0]:
            if not self._has_right_errno(number, got["errno", 0]):
                return ("errno", 0)
            if not self._has_right_flags(number, got["flags", 0]):
                return ("flags", 0)
        return None

    def check(self, output: str, run: Variables) -> None:
        trials = read_trials(output)
        if len(trials) != len(self.want):
            raise FaultError(f"the output differs with {spelled(run)}", f"{len(trials)} trials")
        keeps_errors = run["STENCIL_DEVICE"] not in GPUS and not self.case.program.has_approx
        for number, got in enumerate(trials):
            if key := self._find_fault(number, got, keeps_errors):
                what = {"errno": "errno", "flags": "a flag", "trap": "a trap"}.get(key[0])
                ours, plain = (f"{trial.get(key, -1):x}" for trial in (got, self.want[number]))
                raise FaultError(
                    f"{what or 'the output'} differs with {spelled(run)}",
                    f"trial {number + 1}, {key[0]}: {ours} in place of {plain}",
                )
