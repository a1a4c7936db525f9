"""The benchmark `sizes`: throughput from grids that fit the nearest cache to ones that fit none."""

import math
from collections.abc import Iterator
from dataclasses import replace

from bench import machine
from bench.harness import OURS, PLAIN, SERIAL, Harness
from bench.plot import Panel, draw
from bench.results import Result
from bench.stepping import PEERS, Kernel, chosen_kernels

LEAST_STEPS = 40
GROWTH = 3
# Each curve is the best of the builds whose names start with its own.
CURVES = (OURS.name, "clang OpenMP", "gcc OpenMP", "Polly", SERIAL.name)


def sides_of(harness: Harness, kernel: Kernel) -> list[int]:
    """From the least to eight times the cache, each with about GROWTH times the points."""
    least, most = kernel.least_side, kernel.side_for(8 * harness.cache_bytes)
    span = kernel.footprint(most) / kernel.footprint(least)
    count = math.ceil(math.log(span, GROWTH))
    between = (kernel.footprint(least) * span ** (index / count) for index in range(1, count))
    return sorted({least, *map(kernel.side_for, between), most})


def measure_panel(harness: Harness, kernel: Kernel) -> Panel:
    panel = Panel(kernel.name, [], {curve: [] for curve in CURVES})
    print(f"  {kernel.name + ', G points/s':<28}" + "".join(f"{curve:>14}" for curve in CURVES))
    for side in sides_of(harness, kernel):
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
    for panel in panels:
        speeds = [ours / max(peers) for ours, *peers in zip(*panel.curves.values(), strict=True)]
        yield Result(f"{panel.title}, least speed against the best peer", min(speeds), "x")
        yield Result(f"{panel.title}, most speed against the best peer", max(speeds), "x")
    if harness.plot and panels:
        caches = {
            "level 2": machine.level_2_bytes(harness.threads),
            "last level": harness.cache_bytes,
        }
        caption = f"{machine.processor()}, {harness.threads} threads"
        harness.plot.write_text(draw(panels, caches, caption))
        print(f"  Drew {harness.plot}")
