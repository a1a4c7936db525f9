"""Measures the plugin, at plain -O2, against serial, OpenMP and Polly builds at -O3 -march=native.

Every run's results are checked. The exit status is 1 if one is wrong, a nest did not run on cpu,
or a large grid was not tiled in time; a missed target is only printed, since it depends on the
machine and its load.
"""

import argparse
import math
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from bench import machine
from bench.benchmarks import BENCHMARKS
from bench.gpu_counts import PROGRAMS as GPU_PROGRAMS
from bench.harness import ROOT, BenchError, Harness
from bench.images import BORDERS, FILTERS
from bench.placement import PROGRAMS
from bench.sets import SOURCES

PLOT = Path("docs/throughput.svg")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def factor(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def parse_arguments() -> argparse.Namespace:
    titles = "".join(f"\n  {name:<14}{benchmark.title}" for name, benchmark in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog=f"benchmarks:{titles}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    kernels = [*PROGRAMS, *(each.name for each in BORDERS + FILTERS), *(s.stem for s in SOURCES)]
    kernels += [each.name for each in GPU_PROGRAMS]
    option = parser.add_argument
    option("names", nargs="*", metavar="name", help="the benchmarks to run; the default is all")
    option("--plugin", type=Path, default=ROOT / "build" / "stencil.so", help=argparse.SUPPRESS)
    option("--threads", type=positive, default=machine.usable_cpus(), metavar="N")
    option("--repetitions", type=positive, metavar="N", help="the median of N runs counts")
    option(
        "--kernel",
        action="append",
        default=[],
        choices=list(dict.fromkeys(kernels)),
        metavar="NAME",
        help="run only this, where a benchmark has several; may be repeated: %(choices)s",
    )
    option("--cache", type=positive, metavar="MIB", help="size grids for this last-level cache")
    option("--baseline", type=Path, metavar="PLUGIN", help="another build, such as a release's")
    option("--devito", action="store_true", help="install Devito, and add it to the peers of time")
    option("--devito-python", type=Path, default=sys.executable, help=argparse.SUPPRESS)
    option("--peers", action="store_true", help="install OpenCV and Halide, as peers of filters")
    option("--halide", type=Path, default=sys.prefix, help=argparse.SUPPRESS)
    option("--side", type=positive, default=Harness.side, metavar="N", help="of the pictures")
    option("--scale", type=factor, default=1, metavar="X", help="of the programs in the sets")
    option("--plot", action="store_true", help=f"draw the results of sizes into {PLOT}")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in BENCHMARKS]:
        parser.error(f"no benchmark is called {unknown[0]}; choose from {', '.join(BENCHMARKS)}")
    for flag, name in (("devito", "time"), ("peers", "filters"), ("plot", "sizes")):
        if getattr(options, flag) and options.names and name not in options.names:
            parser.error(f"--{flag} needs the benchmark {name}")
    return options


def main() -> int:
    options = parse_arguments()
    print(machine.describe(options.threads))
    print("Each time is the median of its runs; the builds take turns.")
    summary, failed = [], False
    with tempfile.TemporaryDirectory(prefix="stencil-bench-") as scratch:
        common = Harness(
            options.plugin.resolve(),
            Path(scratch),
            options.threads,
            repetitions=1,
            cache_bytes=options.cache << 20 if options.cache else machine.last_level_cache_bytes(),
            kernels=tuple(options.kernel),
            devito=options.devito_python if options.devito else None,
            halide=options.halide if options.peers else None,
            side=options.side,
            scale=options.scale,
            baseline=options.baseline.resolve() if options.baseline else None,
            plot=ROOT / PLOT if options.plot else None,
        )
        for name in options.names or BENCHMARKS:
            benchmark = BENCHMARKS[name]
            runs = options.repetitions or benchmark.repetitions
            harness = replace(common, repetitions=runs)
            print(f"\n{name}: {benchmark.title} ({runs} run{'' if runs == 1 else 's'})")
            try:
                summary += [f"{name:<14}{result}" for result in benchmark.run(harness)]
            except BenchError as error:
                failed = True
                print(f"  FAILED: {error}")
                summary.append(f"{name:<14}FAILED")
    print("", *summary, sep="\n")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
