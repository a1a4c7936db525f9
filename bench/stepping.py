"""The time-stepping kernels, and how their grids are sized."""

from dataclasses import dataclass
from pathlib import Path

from bench.harness import EARLY_POLLY, KERNELS, OPENMP, POLLY, Harness

PEERS = [*OPENMP, POLLY, *EARLY_POLLY]
MOST_BYTES = 3 << 30
SHORT_RUN_BYTES = 3 << 30  # about a tenth of a second's work in cache


@dataclass(frozen=True)
class Kernel:
    """A program that takes the points per side and the steps, with its pragma on the time loop."""

    name: str
    dimensions: int
    arrays: int
    nests: int
    element_bytes: int = 8
    halo: int = 1

    @property
    def source(self) -> Path:
        return KERNELS / f"{self.name}.c"

    @property
    def least_side(self) -> int:
        return 32 if self.dimensions == 2 else 10

    def footprint(self, side: int) -> int:
        """The bytes of all its arrays."""
        return int(self.arrays * self.element_bytes * side**self.dimensions)

    def side_for(self, footprint: float) -> int:
        """The next round side whose arrays fill so many bytes, as far as MOST_BYTES allows.

        It is no multiple of 16: rows that share cache sets would slow the untiled peers most.
        """
        side = self.least_side
        while self.footprint(side) < min(footprint, MOST_BYTES):
            side += 2 if side < 200 else 10
        return side + 2 if side % 16 == 0 else side

    def steps_for(self, side: int, least: int) -> int:
        """Enough for a run that can be timed."""
        return max(least, SHORT_RUN_BYTES // self.footprint(side))

    def rate(self, side: int, steps: int, seconds: float) -> float:
        """In billions of interior points a second."""
        return float((side - 2 * self.halo) ** self.dimensions * steps / seconds / 1e9)

    def shape(self, side: int) -> str:
        return " x ".join([str(side)] * self.dimensions)


STEPPING = {
    kernel.name: kernel
    for kernel in (
        Kernel("jacobi", dimensions=2, arrays=2, nests=1),
        Kernel("shallow-water", dimensions=2, arrays=3, nests=4),
        Kernel("row-solver", dimensions=2, arrays=3, nests=2),
        Kernel("heat3d", dimensions=3, arrays=2, nests=1),
        Kernel("acoustic", dimensions=3, arrays=3, nests=1, element_bytes=4, halo=2),
    )
}


def chosen_kernels(harness: Harness, *default: str) -> list[Kernel]:
    """Those that the user named, or else the default ones, or else all."""
    names = harness.kernels or default or STEPPING
    return [kernel for name, kernel in STEPPING.items() if name in names]
