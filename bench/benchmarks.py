"""The benchmarks. Each prints its measurements and yields them as ratios with their targets."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from bench.baseline import baseline
from bench.compile_time import compile_time
from bench.gpu_counts import gpu_counts
from bench.harness import EXAMPLES, KERNELS, OPENMP, OURS, PLAIN, POLLY, SERIAL, Harness
from bench.images import borders, filters
from bench.mpi import mpi
from bench.placement import placement
from bench.results import Result, print_times, speed_against
from bench.roofline import roofline
from bench.scaling import scaling
from bench.sets import program_set
from bench.sizes import sizes
from bench.time_tiling import time_tiling


def sweep(harness: Harness) -> Iterator[Result]:
    grid_bytes = min(max(8 * harness.cache_bytes, 256 << 20), 2 << 30)
    side, sweeps = math.isqrt(grid_bytes // 8) // 100 * 100, 10
    print(f"  {side} x {side} doubles, {8 * side**2 >> 20} MiB a grid, {sweeps} separate sweeps")
    source, peers = KERNELS / "sweep.c", [SERIAL, *OPENMP, POLLY]
    plain, ours, *others = harness.jobs([PLAIN, OURS, *peers], source, side, sweeps)
    copies = harness.jobs(OPENMP[1::2], source, side, sweeps, flags=("-DCOPY",))
    harness.check_placement(ours, nests=1)
    want = harness.run(plain).lines
    want_of_copy = harness.run(copies[0].variant("copy", side, 0)).lines
    times = harness.measure(
        [(job, want) for job in (*others, ours)]
        + [(replace(job, name=f"copy, {job.name.split()[0]}"), want_of_copy) for job in copies]
    )
    print_times(times, SERIAL.name, traffic=16 * side**2 * sweeps)
    yield speed_against(times, [peer.name for peer in peers], 1.0)


def tiny(harness: Harness) -> Iterator[Result]:
    plain, ours = harness.jobs([PLAIN, OURS], KERNELS / "sweep.c", 24, 1_000_000)
    harness.check_placement(ours.variant(ours.name, 24, 10), nests=1)  # there is a nest to launch
    want = harness.run(plain).lines
    times = harness.measure([(plain, want), (replace(ours, device="auto"), want)])
    print_times(times, PLAIN.name)
    ratio = times[OURS.name].seconds / times[PLAIN.name].seconds
    yield Result("time against the plain build", ratio, "x", at_most=1.1)


def memory(harness: Harness) -> Iterator[Result]:
    programs = [
        (KERNELS / "sweep.c", (3000, 4), 1),
        (EXAMPLES / "multigrid.c", (11, 1), 4),
        (EXAMPLES / "fdtd.c", (100, 4), 6),
    ]
    for source, arguments, nests in programs:
        plain, ours = harness.jobs([PLAIN, OURS], source, *arguments)
        harness.check_placement(ours, nests)
        base = harness.run(plain)
        peak = harness.measure([(ours, base.lines)])[OURS.name].peak_bytes / 1e6
        base_peak = base.peak_bytes / 1e6
        print(f"  {source.name:<20}{base_peak:8.1f} MB plain{peak:8.1f} MB with the plugin")
        yield Result(f"peak of {source.name}", peak, " MB", at_most=1.05 * base_peak + 8)


def solver(name: str, arguments: tuple[int, ...], nests: int, harness: Harness) -> Iterator[Result]:
    print(f"  examples/{name}.c", *arguments)
    builds = [PLAIN, SERIAL, *OPENMP, POLLY, OURS]
    plain, *jobs = harness.jobs(builds, EXAMPLES / f"{name}.c", *arguments)
    harness.check_placement(jobs[-1], nests)
    want = harness.run(plain).lines
    times = harness.measure([(job, want) for job in jobs])
    print_times(times, SERIAL.name)
    yield speed_against(times, [build.name for build in OPENMP], 1.0)


def layouts(harness: Harness) -> Iterator[Result]:
    plain, ours = harness.jobs([PLAIN, OURS], KERNELS / "layouts.c")
    for dimensions, side, sweeps in ((2, 1000, 600), (3, 100, 600)):
        print(f"  {' x '.join([str(side)] * dimensions)} doubles, {sweeps} sweeps")
        size = (dimensions, side, sweeps)
        want = harness.run(plain.variant(plain.name, "flat", *size)).lines
        jobs = [ours.variant(layout, layout, *size) for layout in ("flat", "rows", "struct")]
        for job in jobs:
            harness.check_placement(job, nests=1)
        times = harness.measure([(job, want) for job in jobs])
        print_times(times, "flat")
        for layout in ("rows", "struct"):
            ratio = times[layout].seconds / times["flat"].seconds
            yield Result(f"time of {layout} against flat, {dimensions}-D", ratio, "x", at_most=1.1)


def gauss_seidel(harness: Harness) -> Iterator[Result]:
    source = KERNELS / "gauss-seidel.c"
    plain, serial, ours = harness.jobs([PLAIN, SERIAL, OURS], source, 2000, 30)
    harness.check_placement(ours, nests=1)
    want = harness.run(plain).lines
    times = harness.measure([(job, want) for job in (plain, serial, ours)])
    print_times(times, SERIAL.name)
    yield speed_against(times, [PLAIN.name, SERIAL.name], 1.5)


@dataclass(frozen=True)
class Benchmark:
    run: Callable[[Harness], Iterator[Result]]
    title: str
    repetitions: int = 7


BENCHMARKS = {
    "sweep": Benchmark(sweep, "one 9-point sweep over a grid far larger than cache, beside a copy"),
    "tiny": Benchmark(tiny, "a 24 x 24 grid swept a million times under STENCIL_DEVICE=auto"),
    "memory": Benchmark(memory, "peak resident memory, within 5% + 8 MB of the plain build's"),
    "compile": Benchmark(compile_time, "compile time added by a nest, and by more inner loops"),
    "pressure": Benchmark(partial(solver, "pressure", (130, 50), 2), "19-point pressure solver"),
    "lbm": Benchmark(partial(solver, "lbm", (1000, 250, 120), 2), "D2Q9 lattice Boltzmann steps"),
    "multigrid": Benchmark(partial(solver, "multigrid", (11, 8), 4), "red-black V-cycles in 2-D"),
    "fdtd": Benchmark(partial(solver, "fdtd", (100, 60), 6), "FDTD steps on a 3-D Yee grid"),
    "layouts": Benchmark(layouts, "row tables and struct fields against flat restrict arrays"),
    "gauss-seidel": Benchmark(gauss_seidel, "5-point sweeps in place over 2000 x 2000 doubles"),
    "time": Benchmark(time_tiling, "100 time steps on grids four times the last-level cache", 3),
    "placement": Benchmark(placement, "the pragma on the time loop against on the inner nests", 3),
    "scaling": Benchmark(scaling, "time per point and memory at ten times the grid or steps", 3),
    "sizes": Benchmark(sizes, "throughput against grid size, for us and the peers", 1),
    "roofline": Benchmark(roofline, "each time loop on one core, beside its limits", 3),
    "borders": Benchmark(borders, "a clamped sharpen and Life on a torus, against OpenMP", 5),
    "filters": Benchmark(filters, "seven image filters; with --peers against OpenCV and Halide", 5),
    "everyday": Benchmark(partial(program_set, "everyday"), "image, signal and table loops", 3),
    "simulation": Benchmark(partial(program_set, "simulation"), "time loops of real shapes", 3),
    "fields": Benchmark(partial(program_set, "fields"), "meshes, audio, graphs, finance, more", 3),
    "methods": Benchmark(partial(program_set, "methods"), "rays, transforms, particles, more", 3),
    "solvers": Benchmark(partial(program_set, "solvers"), "kernels of flow and imaging codes", 3),
    "converging": Benchmark(partial(program_set, "converging"), "solvers that test and log", 3),
    "gpu": Benchmark(gpu_counts, "instructions and bytes of the GPU kernels, without a card", 1),
    "mpi": Benchmark(mpi, "3-D heat on 1 and 2 MPI ranks, with narrow and wide halos", 5),
    "baseline": Benchmark(baseline, "time loops of all sizes against the plugin of --baseline", 5),
}
