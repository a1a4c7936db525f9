"""Runs a program that was built with the plugin on Oclgrind's simulated OpenCL device.

usage: %{oclgrind} [options] PROGRAM [arguments]

It fails on a data race, an access out of bounds, a barrier that only part of a group reaches, a
misused OpenCL call, a failure of the program, or a nest that ran on another device. The program's
output goes to stdout, and each kernel's counts to stderr.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

RUNTIME = Path("/usr/lib/oclgrind/liboclgrind-rt.so")
HISTOGRAM = re.compile(r"Instructions executed for kernel '(\w+)':\n((?: *\d+ - .*\n)*)\n")


def install_library(work: Path) -> None:
    source = Path(__file__).with_name("oclgrind-spirv.c")
    library = work / "libOpenCL.so.1"
    subprocess.run(
        ["clang-22", "-D_GNU_SOURCE", "-shared", "-fPIC", source, RUNTIME, "-o", library],
        check=True,
    )
    (work / "libOpenCL.so").symlink_to(RUNTIME)  # the name that the runtime gives itself


def count_by_kernel(output: str) -> dict[str, Counter[str]]:
    kernels: dict[str, Counter[str]] = defaultdict(Counter)
    for name, histogram in HISTOGRAM.findall(output):
        if not name.startswith("stencil_"):
            continue
        counts = kernels[name]
        counts["launches"] += 1
        for number, what in re.findall(r"(\d+) - (.*)", histogram):
            counts["instructions"] += int(number)
            if access := re.fullmatch(r"(load|store) (global|local) \((\d+) bytes\)", what):
                counts[f"{access[2]} {access[1]}s"] += int(number)
                counts[f"bytes of {access[2]} {access[1]}s"] += int(access[3])
            elif "barrier" in what:
                counts["barriers"] += int(number)
            elif "atom" in what:
                counts["global atomics" if "AS1" in what else "local atomics"] += int(number)
    return kernels


def count_points(report: Path, options: argparse.Namespace) -> int:
    points = 0
    for row in json.loads(report.read_text())["nests"]:
        if row["device"].startswith("opencl"):
            points += row["points"]
        elif not options.anywhere:
            sys.exit(f"{row['file']}:{row['line']} ran on {row['device']}: {row['reason']}")
    return points


def simulate(options: argparse.Namespace, work: Path) -> None:
    install_library(work)
    log, report = work / "log", work / "report.json"
    variables = {
        "LD_LIBRARY_PATH": str(work),
        "SPIRV_WORK": str(work),
        "DROP_BARRIER": str(options.drop_barrier),
        "OCLGRIND_CHECK_API": "1",
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_INST_COUNTS": "1",
        "OCLGRIND_LOCAL_MEM_SIZE": str(64 << 10),
        "OCLGRIND_LOG": str(log),
        "OCLGRIND_MAX_ERRORS": "5",
        "STENCIL_DEVICE": "opencl",
        "STENCIL_REPORT": str(report),
    }
    result = subprocess.run(
        options.command, env=os.environ | variables, stdout=subprocess.PIPE, text=True, check=False
    )
    print(HISTOGRAM.sub("", result.stdout), end="", flush=True)
    if log.exists() and (faults := log.read_text().strip()):
        sys.exit(faults)
    if result.returncode:
        sys.exit(f"the program ended with {result.returncode}")

    points = count_points(report, options)
    kernels = count_by_kernel(result.stdout)
    if not kernels or not points:
        sys.exit("no kernel ran")
    for name, counts in kernels.items():
        figures = ", ".join(f"{counts[what]} {what}" for what in sorted(counts))
        print(f"{name}: {figures}", file=sys.stderr)
    loaded = sum(counts["bytes of global loads"] for counts in kernels.values())
    loads = loaded / options.element / points
    print(f"{points} points, {loads:.3f} elements loaded for each", file=sys.stderr)
    if loads > options.max_loads:
        sys.exit(f"that is more than {options.max_loads}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        usage=argparse.SUPPRESS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    option = parser.add_argument
    option("--anywhere", action="store_true", help="some nests may run on other devices")
    option("--drop-barrier", type=int, default=0, metavar="N", help="of each kernel, from 1")
    option("--element", type=int, default=8, metavar="BYTES", help="the size of an element")
    option("--max-loads", type=float, default="inf", help="elements from global memory, per point")
    option("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if not options.command:
        parser.error("name a program")
    with tempfile.TemporaryDirectory(prefix="stencil-oclgrind-") as work:
        simulate(options, Path(work))


if __name__ == "__main__":
    main()
