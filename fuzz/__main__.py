"""Hunts for wrong results and crashes. docs/testing.md describes each mode."""

import argparse
import os
import secrets
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from fuzz.case import Mix, make_case
from fuzz.check import Checker
from fuzz.choices import Tree
from fuzz.every_loop import check_every_loop
from fuzz.parsers import hunt_in_parsers
from fuzz.programs import Hunt
from fuzz.tools import FaultError
from scripts.runs import HAS_SPIRV


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not from 0 to 1")
    return float(text)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__, allow_abbrev=False)
    option = parser.add_argument
    option("--plugin", type=Path, required=True, help=argparse.SUPPRESS)
    option("--seed", type=int, metavar="S", help="of the first case; the default is a fresh one")
    option("--count", type=positive, default=100, metavar="N", help="the seeds are S to S + N - 1")
    option("--keep", type=Path, required=True, metavar="DIR", help="for failures (build/fuzz)")
    option("--jobs", type=positive, default=len(os.sched_getaffinity(0)), metavar="N")
    option("--opencl", type=share, default=1, metavar="SHARE", help="of programs that run there")
    option("--images", type=share, default=1, metavar="SHARE", help="built for NVPTX and AMDGPU")
    option("--cuda", type=share, default=0, metavar="SHARE", help="of the rest, for NVPTX alone")
    option("--oddity", type=share, metavar="X", help="0 for plain stencils, 1 for all forms")
    option(
        "--process", type=share, default=0.3, metavar="SHARE", help="with traps, timers and such"
    )
    option("--solvers", type=share, default=0.25, metavar="SHARE", help="that test a residual")
    option("--fields", type=share, default=0.1, metavar="SHARE", help="that a GPU may fuse")
    option("--aarch64", action="store_true", help="under qemu-user, with NEON and with SVE")
    option("--no-shrink", action="store_true", help="keep a failing program as it is")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--show", action="store_true", help="only print the program of seed S")
    mode("--parsers", action="store_true", help="try random pragmas and environment variables")
    mode(
        "--every-loop",
        nargs=argparse.REMAINDER,
        help="FILE.c [compiler flags]: put the pragma before every loop of a program",
    )
    options = parser.parse_args()
    if options.every_loop == []:
        parser.error("--every-loop needs a C file")
    return options


def hunt(options: argparse.Namespace, scratch: Path) -> int:
    """Returns the number of failures."""
    first = secrets.randbelow(10**9) if options.seed is None else options.seed
    seeds, plugin = range(first, first + options.count), options.plugin.resolve()
    opencl = options.opencl if HAS_SPIRV and os.environ.get("OCL_ICD_VENDORS") else 0
    shares = options.process, options.solvers, options.cuda, options.fields
    mix = Mix(opencl, options.images, options.oddity, *shares)
    if options.aarch64:
        mix = replace(mix, opencl=0, images=0, aarch64=True)
    if options.show:
        print(make_case(Tree(first), mix).program.text, end="")
        return 0
    if options.every_loop:
        source, *flags = options.every_loop
        check_every_loop(Path(source), flags, plugin, mix.opencl > 0, scratch, options.keep)
        return 0
    print(f"Seeds {seeds[0]} to {seeds[-1]}")
    if options.parsers:
        return hunt_in_parsers(seeds, plugin, scratch, options.keep)
    checker = Checker(plugin, scratch, options.aarch64)
    return Hunt(checker, mix, options.keep, not options.no_shrink).run(seeds, options.jobs)


def main() -> int:
    options = parse_arguments()
    try:
        with tempfile.TemporaryDirectory(prefix="stencil-fuzz-") as scratch:
            return 1 if hunt(options, Path(scratch)) else 0
    except FaultError as fault:
        print(fault)
        return 1


if __name__ == "__main__":
    sys.exit(main())
