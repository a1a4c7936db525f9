"""The benchmark `time`: many steps over grids that no cache holds, against the fastest peer."""

import math
from collections.abc import Iterator
from dataclasses import replace
from statistics import geometric_mean

from bench import machine
from bench.harness import KERNELS, OURS, PLAIN, BenchError, Build, Harness, Job
from bench.results import Result
from bench.stepping import PEERS, Kernel, chosen_kernels

STEPS = 100
TRIAL_STEPS = 10
FINALISTS = 2
MEAN_OF = ("jacobi", "shallow-water", "row-solver")
MEAN_TARGET = 5.0
TARGETS = {"heat3d": 3.0, "acoustic": 2.5}
DEVITO = Build("Devito", ())
DEVITO_KERNELS = ("heat3d", "acoustic")


def finalists(harness: Harness, kernel: Kernel, side: int) -> list[Job]:
    """The peers that are fastest in a trial, which can be short since none tiles in time."""
    trials = harness.jobs(PEERS, kernel.source, side, TRIAL_STEPS)
    seconds = {job.name: harness.run(job).seconds for job in trials}
    trials.sort(key=lambda job: seconds[job.name])
    for job in trials[FINALISTS:]:
        rate = kernel.rate(side, TRIAL_STEPS, seconds[job.name])
        print(f"    {job.name:<20}{rate:8.2f} G points/s in a trial of {TRIAL_STEPS} steps")
    return [job.variant(job.name, side, STEPS) for job in trials[:FINALISTS]]


def devito_jobs(harness: Harness, kernel: Kernel, side: int) -> list[Job]:
    if not harness.devito or kernel.name not in DEVITO_KERNELS:
        return []
    script = (str(KERNELS / "with_devito.py"), kernel.name)
    job = Job(DEVITO.name, DEVITO, harness.devito, (), leading_arguments=script)
    return [job.variant(job.name, side, STEPS)]


def rates(
    harness: Harness, kernel: Kernel, jobs: list[Job], side: int, steps: int
) -> dict[str, float]:
    [plain] = harness.jobs([PLAIN], kernel.source, side, steps)
    want = harness.run(plain).lines
    times = harness.measure([(job, want) for job in jobs])
    return {name: kernel.rate(side, steps, run.seconds) for name, run in times.items()}


def rate_in_cache(harness: Harness, kernel: Kernel, cache: str, footprint: float) -> float:
    side = kernel.side_for(footprint)
    steps = kernel.steps_for(side, STEPS)
    jobs = harness.jobs([*PEERS, OURS], kernel.source, side, steps)
    once = replace(harness, repetitions=1)
    name, rate = max(rates(once, kernel, jobs, side, steps).items(), key=lambda item: item[1])
    print(f"    {cache:<20}{rate:8.2f} G points/s by {name}, on {kernel.shape(side)}")
    return rate


def ceiling(harness: Harness, kernel: Kernel) -> float:
    """The best rate of any build on a grid that stays in cache.

    A cube that fits level 2 has rows so short that a larger one can be faster, so both are tried.
    """
    return max(
        rate_in_cache(harness, kernel, "in level 2", machine.level_2_bytes(harness.threads) / 2),
        rate_in_cache(harness, kernel, "in the last level", harness.cache_bytes / 4),
    )


def check_tiled(harness: Harness, kernel: Kernel, ours: Job, side: int) -> None:
    counts = [row.tiled for row in harness.check_placement(ours, kernel.nests)]
    if kernel.footprint(side) > machine.last_level_cache_bytes() and set(counts) == {0}:
        raise BenchError(f"no launch of {kernel.name} ran in a tiled chain")


def time_tiling(harness: Harness) -> Iterator[Result]:
    speeds = {}
    for kernel in chosen_kernels(harness):
        side = kernel.side_for(4 * harness.cache_bytes * kernel.arrays)
        grid_bytes = kernel.footprint(side) // kernel.arrays
        print(
            f"  {kernel.name}: {kernel.arrays} grids of {kernel.shape(side)}, "
            f"each {grid_bytes / harness.cache_bytes:.1f} times the cache"
        )
        [ours] = harness.jobs([OURS], kernel.source, side, STEPS)
        check_tiled(harness, kernel, ours, side)
        peers = finalists(harness, kernel, side)
        devito = devito_jobs(harness, kernel, side)
        rate = rates(harness, kernel, [*peers, *devito, ours], side, STEPS)
        for name, value in rate.items():
            print(f"    {name:<20}{value:8.2f} G points/s")
        in_cache = ceiling(harness, kernel)

        best = max((job.name for job in peers), key=rate.__getitem__)
        speeds[kernel.name] = speed = rate[OURS.name] / rate[best]
        what = f"{kernel.name}, at {rate[OURS.name] / in_cache:.0%} of the in-cache rate,"
        yield Result(f"{what} against {best}", speed, "x", TARGETS.get(kernel.name, -math.inf))
        if devito:
            yield Result(f"{kernel.name} against Devito", rate[OURS.name] / rate[DEVITO.name], "x")
    if all(name in speeds for name in MEAN_OF):
        mean = geometric_mean(speeds[name] for name in MEAN_OF)
        yield Result(f"geometric mean of {', '.join(MEAN_OF)}", mean, "x", MEAN_TARGET)
