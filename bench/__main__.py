"""Measures the plugin, at plain -O2, against serial, OpenMP and Polly builds at -O3 -march=native.

Every run's results are checked. The exit status is 1 if one is wrong or a nest did not run on cpu;
a missed target is only printed, since it depends on the machine and its load.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from bench import machine
from bench.benchmarks import BENCHMARKS
from bench.harness import ROOT, BenchError, Harness


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    titles = "".join(f"\n  {name:<14}{benchmark.title}" for name, benchmark in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog=f"benchmarks:{titles}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    option = parser.add_argument
    option("names", nargs="*", metavar="name", help="the benchmarks to run; the default is all")
    option("--plugin", type=Path, default=ROOT / "build" / "stencil.so", help=argparse.SUPPRESS)
    option("--threads", type=positive, default=machine.usable_cpus(), metavar="N")
    option("--repetitions", type=positive, default=7, metavar="N", help="the median of N counts")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in BENCHMARKS]:
        parser.error(f"no benchmark is called {unknown[0]}; choose from {', '.join(BENCHMARKS)}")
    return options


def main() -> int:
    options = parse_arguments()
    print(machine.describe(options.threads))
    print(f"Each time is the median of {options.repetitions} runs; the builds take turns.")
    summary, failed = [], False
    with tempfile.TemporaryDirectory(prefix="stencil-bench-") as scratch:
        plugin = options.plugin.resolve()
        harness = Harness(plugin, Path(scratch), options.threads, options.repetitions)
        for name in options.names or BENCHMARKS:
            print(f"\n{name}: {BENCHMARKS[name].title}")
            try:
                summary += [f"{name:<14}{result}" for result in BENCHMARKS[name].run(harness)]
            except BenchError as error:
                failed = True
                print(f"  FAILED: {error}")
                summary.append(f"{name:<14}FAILED")
    print("", *summary, sep="\n")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
