"""Builds a kernel's images and validates each:  images.py BUILD_IMAGE TARGETS KERNEL.ll PREFIX

Leaves the images at PREFIX.*, with PREFIX.CHIP.s and PREFIX.spvasm as disassemblies.
"""

import re
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3]))
from scripts.images import IMAGE_SUFFIXES, validate
from scripts.runs import succeed


def run(*command: str | Path) -> str:
    result = succeed(command)
    sys.stderr.write(result.stderr)
    return result.stdout


def build(tool: str, targets: str, kernel: str, prefix: str) -> str:
    report = run(tool, targets, kernel, prefix)
    for target, chip in re.findall(r"^(\w+):?([\w-]*).*: built$", report, re.MULTILINE):
        stem = prefix if target == "spirv" else f"{prefix}.{chip}"
        validate(Path(stem + IMAGE_SUFFIXES[target]), chip)
    return report


if __name__ == "__main__":
    print(build(*sys.argv[1:]), end="")
