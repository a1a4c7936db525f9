"""Prints the parts of the runtime that an object has, and fails if their code is too large."""

import argparse
import re
import subprocess
import sys

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("object")
parser.add_argument("--at-most", type=int, default=sys.maxsize, metavar="BYTES")
parser.add_argument("--without", metavar="PART")
arguments = parser.parse_args()

listing = subprocess.check_output(["llvm-size", "-A", arguments.object], text=True)
sizes = {name: int(size) for name, size in re.findall(r"\.text\.stencil\.(\w+) +(\d+)", listing)}
print(*sizes)
total = sum(size for name, size in sizes.items() if name != arguments.without)
if not 0 < total <= arguments.at_most:
    sys.exit(f"{total} bytes: {sizes}")
