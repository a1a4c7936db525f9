"""The benchmark `baseline`: the time loops against another build of the plugin, in one run."""

from collections.abc import Iterator
from dataclasses import replace

from bench.harness import EXAMPLES, OURS, PLAIN, Harness, Job
from bench.results import Result
from bench.stepping import chosen_kernels

BASELINE = replace(OURS, name="baseline")
MOST_TIME = 1.05
MORE_RUNS = 3
SOLVERS = {
    "pressure": (130, 20),
    "lbm": (1000, 250, 40),
    "multigrid": (11, 4),
    "fdtd": (100, 30),
}


def compare(harness: Harness, what: str, plain: Job, pair: list[Job]) -> Result:
    """A miss is measured again with more runs, and those count."""
    want = harness.run(plain).lines
    for repetitions in (harness.repetitions, MORE_RUNS * harness.repetitions):
        jobs = [(replace(job, device="auto"), want) for job in pair]
        times = replace(harness, repetitions=repetitions).measure(jobs)
        ours, theirs = times[OURS.name].seconds, times[BASELINE.name].seconds
        if ours <= MOST_TIME * theirs:
            break
    print(f"  {what:<32}{theirs:8.3f} s before{ours:8.3f} s now")
    return Result(f"time of {what}", ours / theirs, "x", at_most=MOST_TIME)


def baseline(harness: Harness) -> Iterator[Result]:
    if not harness.baseline:
        print("  It needs --baseline.")
        return
    other = replace(harness, plugin=harness.baseline)
    programs = [
        (f"{kernel.name}, {kernel.shape(side)}", kernel.source, (side, kernel.steps_for(side, 40)))
        for kernel in chosen_kernels(harness)
        for footprint in (1 << 17, 1 << 19, 1 << 22, 4 * harness.cache_bytes)
        for side in [kernel.side_for(footprint)]
    ]
    solvers = {} if harness.kernels else SOLVERS
    for what, source, arguments in [
        *programs,
        *((name, EXAMPLES / f"{name}.c", arguments) for name, arguments in solvers.items()),
    ]:
        plain, ours = harness.jobs([PLAIN, OURS], source, *arguments)
        yield compare(harness, what, plain, [*other.jobs([BASELINE], source, *arguments), ours])
