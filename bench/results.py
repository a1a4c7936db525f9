"""How measurements are printed, and held against their targets."""

import math
from dataclasses import dataclass

from bench.harness import OURS, Measurement


@dataclass(frozen=True)
class Result:
    what: str
    value: float
    unit: str
    at_least: float = -math.inf
    at_most: float = math.inf

    @property
    def met(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        figure = f"{self.what}: {self.value:.2f}{self.unit}"
        if (self.at_least, self.at_most) == (-math.inf, math.inf):
            return figure
        target = f"at least {self.at_least:.2f}"
        if self.at_most < math.inf:
            target = f"at most {self.at_most:.2f}"
        verdict = "met" if self.met else "MISSED"
        return f"{figure}; target {target}{self.unit}: {verdict}"


def print_times(times: dict[str, Measurement], base: str, traffic: float = 0) -> None:
    """`traffic` is the number of bytes that one run must read and write."""
    for name, run in times.items():
        speed = times[base].seconds / run.seconds
        rate = f"{traffic / run.seconds / 1e9:8.1f} GB/s" if traffic else ""
        print(f"  {name:<20}{run.seconds:8.3f} s{rate}{speed:8.2f}x the speed of {base}")


def speed_against(times: dict[str, Measurement], rivals: list[str], target: float) -> Result:
    best = min(rivals, key=lambda name: times[name].seconds)
    speed = times[best].seconds / times[OURS.name].seconds
    return Result(f"speed against {best}", speed, "x", at_least=target)
