"""The benchmark `sizes`: throughput from grids that fit the nearest cache to ones that fit none."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import geometric_mean

from bench import machine
from bench.harness import OURS, PLAIN, SERIAL, Harness
from bench.plot import Panel, draw
from bench.results import Result
from bench.stepping import PEERS, Kernel, chosen_kernels

LEAST_STEPS = 40
# By dimensions: from grids that fit the nearest cache to ones that fit none, some with odd sides.
SIDES = {
    2: (48, 71, 100, 163, 256, 400, 555, 700, 1200, 3000),
    3: (20, 32, 41, 50, 80, 101, 128, 200, 320),
}
# Each curve is the best of the builds whose names start with its own.
CURVES = (OURS.name, "clang OpenMP", "gcc OpenMP", "Polly", SERIAL.name)


def measure_panel(harness: Harness, kernel: Kernel) -> Panel:
    panel = Panel(kernel.name, [], {curve: [] for curve in CURVES})
    print(f"  {kernel.name + ', G points/s':<28}" + "".join(f"{curve:>14}" for curve in CURVES))
    for side in SIDES[kernel.dimensions]:
        steps = kernel.steps_for(side, LEAST_STEPS)
        plain, *jobs = harness.jobs([PLAIN, OURS, SERIAL, *PEERS], kernel.source, side, steps)
        want = harness.run(plain).lines
        times = harness.measure([(replace(job, device="auto"), want) for job in jobs])
        panel.footprints.append(kernel.footprint(side))
        for curve, rates in panel.curves.items():
            seconds = min(run.seconds for name, run in times.items() if name.startswith(curve))
            rates.append(kernel.rate(side, steps, seconds))
        row = "".join(f"{rates[-1]:14.2f}" for rates in panel.curves.values())
        print(f"  {kernel.shape(side):<28}{row}")
    return panel


def sizes(harness: Harness) -> Iterator[Result]:
    panels = [
        measure_panel(harness, kernel) for kernel in chosen_kernels(harness, "jacobi", "heat3d")
    ]
    speeds: list[float] = []
    for panel in panels:
        own = [ours / max(peers) for ours, *peers in zip(*panel.curves.values(), strict=True)]
        speeds += own
        yield Result(f"{panel.title}, least speed against the best peer", min(own), "x", 1.0)
    if speeds:
        yield Result("geometric mean of all sizes", geometric_mean(speeds), "x", 2.0)
    if harness.plot and panels:
        caches = {
            "level 2": machine.level_2_bytes(harness.threads),
            "last level": harness.cache_bytes,
        }
        caption = f"{machine.processor()}, {harness.threads} threads"
        harness.plot.write_text(draw(panels, caches, caption))
        print(f"  Drew {harness.plot}")
