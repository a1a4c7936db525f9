"""The benchmark `scaling`: nothing may grow faster than the work as the grid or the steps do."""

from collections.abc import Iterator

from bench.harness import OURS, PLAIN, Harness
from bench.results import Result
from bench.stepping import MOST_BYTES, Kernel, chosen_kernels

STEPS = 24
BASE = "the base"


def scale(harness: Harness, kernel: Kernel) -> Iterator[Result]:
    # The base is beyond the cache too, or a larger grid would be slower for every build.
    footprint = min(3 * harness.cache_bytes, MOST_BYTES // 10)
    side = kernel.side_for(footprint)
    cases = {
        BASE: (side, STEPS),
        "ten times the grid": (kernel.side_for(10 * footprint), STEPS),
        "ten times the steps": (side, 10 * STEPS),
    }
    plain, ours = harness.jobs([PLAIN, OURS], kernel.source, *cases[BASE])
    harness.check_placement(ours, kernel.nests)
    without = {name: harness.run(plain.variant(plain.name, *size)) for name, size in cases.items()}
    runs = harness.measure(
        [(ours.variant(name, *size), without[name].lines) for name, size in cases.items()]
    )
    nanoseconds, megabytes = {}, {}
    for name, (side, steps) in cases.items():
        nanoseconds[name] = 1 / kernel.rate(side, steps, runs[name].seconds)
        megabytes[name] = (runs[name].peak_bytes - without[name].peak_bytes) / 1e6
        print(
            f"  {kernel.name:<14}{kernel.shape(side):>16}{steps:5} steps"
            f"{nanoseconds[name]:8.3f} ns a point{megabytes[name]:8.1f} MB beyond the plain build"
        )
        if name != BASE:
            ratio, growth = nanoseconds[name] / nanoseconds[BASE], megabytes[name] - megabytes[BASE]
            yield Result(f"{kernel.name}, time per point at {name}", ratio, "x", at_most=1.1)
            yield Result(f"{kernel.name}, more memory at {name}", growth, " MB", at_most=4)


def scaling(harness: Harness) -> Iterator[Result]:
    for kernel in chosen_kernels(harness, "jacobi", "row-solver"):
        yield from scale(harness, kernel)
