"""The benchmark `roofline`: each kernel on one core, beside what the core and an expert can do."""

from collections.abc import Iterator
from dataclasses import replace

from bench import machine
from bench.harness import KERNELS, NATIVE, OURS, PLAIN, BenchError, Build, Harness
from bench.results import Result
from bench.stepping import Kernel, chosen_kernels

BY_HAND = Build("by hand", ("clang-22", *NATIVE, "-ffp-contract=off"))
LANES = 16  # the most that a vector has
COPIED_BYTES = 4 << 30
ARITHMETIC_ROUNDS = 30_000_000
TILED_STEPS = 100
# For one point and step: its additions and products, and the elements that it must load or store.
COSTS = {
    "jacobi": (5, 2),
    "shallow-water": (11, 6),
    "row-solver": (5, 3),
    "heat3d": (8, 2),
    "acoustic": (20, 4),
}


def limit(harness: Harness, footprint: int) -> float:
    """In bytes a nanosecond: of a copy in so much memory, or for zero of arithmetic."""
    rounds = max(2, COPIED_BYTES // footprint) if footprint else ARITHMETIC_ROUNDS
    [job] = harness.jobs([BY_HAND], KERNELS / "limits.c", footprint, rounds)
    runs = [harness.run(job) for _ in range(harness.repetitions)]
    return max(float(run.lines[0]) / run.seconds / 1e9 for run in runs)


def side_within(kernel: Kernel, footprint: int) -> int:
    """The largest whose interior is whole vectors."""
    side = LANES + 2 * kernel.halo
    while kernel.footprint(side + LANES) <= footprint:
        side += LANES
    return side


def rates_in_cache(harness: Harness, kernel: Kernel, side: int) -> tuple[float, float]:
    """Ours, and that of the kernel by hand."""
    steps = kernel.steps_for(side, 1)
    plain, ours = harness.jobs([PLAIN, OURS], kernel.source, side, steps)
    macro = "-D" + kernel.name.upper().replace("-", "_")
    [by_hand] = harness.jobs([BY_HAND], KERNELS / "by_hand.c", side, steps, flags=(macro,))
    want, sums = harness.run(plain).lines, harness.run(by_hand).lines
    if not sums or not set(sums) <= set(want):
        raise BenchError(f"{kernel.name} by hand has other bits than the plain build")
    seconds = harness.measure([(ours, want)])[ours.name].seconds
    best = min(harness.run(by_hand).seconds for _ in range(harness.repetitions))
    return kernel.rate(side, steps, seconds), kernel.rate(side, steps, best)


def rate_in_tiles(harness: Harness, kernel: Kernel) -> float:
    side = kernel.side_for(4 * harness.cache_bytes)
    plain, ours = harness.jobs([PLAIN, OURS], kernel.source, side, TILED_STEPS)
    seconds = harness.measure([(ours, harness.run(plain).lines)])[ours.name].seconds
    return kernel.rate(side, TILED_STEPS, seconds)


def roofline(harness: Harness) -> Iterator[Result]:
    harness = replace(harness, threads=1)
    level_2 = machine.level_2_bytes(1) * 2 // 3
    arithmetic = limit(harness, 0)
    footprints = (level_2, harness.cache_bytes // 4, 8 * harness.cache_bytes)
    bandwidths = [limit(harness, footprint) for footprint in footprints]
    print(f"  One core: {arithmetic / 8:.1f} G operations/s in double. A copy moves", end=" ")
    print("{:.0f} GB/s in level 2, {:.0f} in level 3 and {:.0f} in memory.".format(*bandwidths))
    heads = ("arithmetic", "level 2", "level 3", "memory", "by hand", "ours", "ours, tiled")
    print(f"  {'G points/s':<28}" + "".join(f"{head:>12}" for head in heads))
    results = []
    for kernel in chosen_kernels(harness):
        operations, elements = (count * kernel.element_bytes for count in COSTS[kernel.name])
        side = side_within(kernel, level_2)
        ours, by_hand = rates_in_cache(harness, kernel, side)
        roofs = [arithmetic / operations, *(bandwidth / elements for bandwidth in bandwidths)]
        row = "".join(f"{r:12.2f}" for r in (*roofs, by_hand, ours, rate_in_tiles(harness, kernel)))
        print(f"  {kernel.name + ', ' + kernel.shape(side):<28}{row}")
        results.append(Result(f"{kernel.name} against its kernel by hand", ours / by_hand, "x"))
    yield from results
