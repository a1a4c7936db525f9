"""The benchmark `mpi`: the examples on one rank and on two, and a model of more nodes."""

import math
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bench.harness import EXAMPLES, KERNELS, BenchError, Build, Harness, Job
from bench.results import Result
from bench.stepping import STEPPING
from scripts.report import read_report

PLAIN = Build("plain", ("mpicc.mpich", "-cc=clang-22", "-O2"))
OURS = replace(PLAIN, name="stencil", ours=True)
HALO, STEPS = 8, 48
RANKS = (4, 8, 16, 32)


@dataclass(frozen=True)
class Link:
    name: str
    latency: float  # seconds
    bandwidth: float  # bytes a second, each way

    def seconds(self, size: int) -> float:
        return self.latency + size / self.bandwidth


ASSUMED_NETWORK = Link("an assumed network", 2e-6, 12.5e9)


def launched(job: Job, name: str, ranks: int, threads: int = 1) -> Job:
    launcher = Path(shutil.which("mpiexec.mpich") or "mpiexec.mpich")
    words = ("-n", str(ranks), "-env", "STENCIL_THREADS", str(threads), str(job.program))
    return replace(job, name=name, program=launcher, leading_arguments=words)


def check_ranks(harness: Harness, job: Job, tiled: bool) -> None:
    harness.run(launched(job, job.name, 2), STENCIL_REPORT=str(harness.scratch / "rank-%r.json"))
    for rank in range(2):
        rows = read_report(harness.scratch / f"rank-{rank}.json")
        if not rows or any(row.device != "cpu" for row in rows):
            raise BenchError(f"rank {rank} of {job.program.name} did not run on cpu")
        if tiled and not any(row.tiled for row in rows):
            print(f"  Rank {rank} tiled nothing: its slab fits the caches.")


def measure_link(harness: Harness, side: int) -> Link:
    """From the times to exchange one double and one wide halo."""
    (job,) = harness.jobs([PLAIN], KERNELS / "exchange.c")
    large = math.isqrt(HALO * side * side)
    counts = {1: 200 * side, large: 100}
    jobs = [launched(job.variant("", *case), str(case[0]), 2) for case in counts.items()]
    times = harness.measure([(job, harness.run(job).lines) for job in jobs])
    short, long = (times[str(each)].seconds / count for each, count in counts.items())
    return Link("this machine's exchange", short, 8 * large**2 / long)


def planes_computed(side: int, ranks: int, halo: int) -> int:
    """By the busiest rank in one step."""
    return math.ceil((side - 2) / ranks) + min(2, ranks - 1) * (halo - 1)


def print_model(side: int, step_seconds: dict[str, float], links: list[Link]) -> None:
    print(
        "  Model, not measured: the same block on P ranks, two to a node like this. A step takes\n"
        "    narrow: max((n - 2) c, L + m / B) + 2 c\n"
        "    wide:   (n + k (h - 1)) c + (L + h m / B) / h\n"
        "  for n planes and k neighbours a rank, m bytes a plane, halos of h planes, latency L,\n"
        "  bandwidth B, and each variant's time c for a plane on two ranks here.\n"
        "  Speed against plain on 1:"
    )
    # One rank is no guide: it exchanges nothing, so even its narrow steps are tiled.
    narrow_plane = step_seconds["narrow on 2"] / planes_computed(side, 2, 1)
    wide_plane = step_seconds["wide on 2"] / planes_computed(side, 2, HALO)
    base, size = step_seconds["plain on 1"], 8 * side * side
    print(f"    c = {narrow_plane * 1e6:.0f} us narrow, {wide_plane * 1e6:.0f} us wide")
    for link in links:
        print(
            f"    {link.name}: L = {link.latency * 1e6:.2f} us, B = {link.bandwidth / 1e9:.1f} GB/s"
        )
        for ranks in (each for each in RANKS if (side - 2) // each >= HALO):
            inner = (planes_computed(side, ranks, 1) - 2) * narrow_plane
            narrow = max(inner, link.seconds(size)) + 2 * narrow_plane
            wide = planes_computed(side, ranks, HALO) * wide_plane
            wide += link.seconds(HALO * size) / HALO
            print(f"      P = {ranks:<4}{base / narrow:7.2f}x narrow{base / wide:7.2f}x wide")


def mpi(harness: Harness) -> Iterator[Result]:
    side = STEPPING["heat3d"].side_for(8 * harness.cache_bytes)
    size = (side, side, STEPS)
    print(f"  {side} x {side} x {side} doubles, {STEPS} steps; a wide halo has {HALO} planes")
    plain, narrow = harness.jobs([PLAIN, OURS], EXAMPLES / "mpi" / "narrow.c", *size)
    (wide,) = harness.jobs([OURS], EXAMPLES / "mpi" / "wide.c", *size, HALO)
    check_ranks(harness, narrow, tiled=False)
    check_ranks(harness, wide, tiled=True)

    builds = {"plain": plain, "narrow": narrow, "wide": wide}
    jobs = [launched(job, f"{name} on {n}", n) for name, job in builds.items() for n in (1, 2)]
    jobs.append(launched(wide, "wide on 1, 2 threads", 1, threads=2))
    want = harness.run(jobs[0]).lines
    times = {name: run.seconds for name, run in harness.measure([(j, want) for j in jobs]).items()}
    for name, seconds in times.items():
        print(f"  {name:<22}{seconds:8.3f} s{times['plain on 1'] / seconds:8.2f}x plain on 1")

    link = measure_link(harness, side)
    steps = {name: seconds / STEPS for name, seconds in times.items()}
    print_model(side, steps, [link, ASSUMED_NETWORK])
    for name in builds:
        ratio = times[f"{name} on 1"] / times[f"{name} on 2"]
        yield Result(f"{name}, speed of 2 ranks against 1", ratio, "x")
    for name in ("narrow", "wide"):
        ratio = times["plain on 2"] / times[f"{name} on 2"]
        yield Result(f"{name}, speed against plain on 2 ranks", ratio, "x")
    yield Result("latency of an exchange", link.latency * 1e6, " us")
    yield Result("bandwidth of an exchange, each way", link.bandwidth / 1e9, " GB/s")
