"""Validates the GPU images that the plugin has dumped."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.alignment import read_neutral, read_ptx, read_spirv


def find_misaligned_access(image: Path) -> str | None:
    """Also takes the neutral kernel that an image is made from."""
    if image.suffix == ".ptx":
        kernel = read_ptx(image.read_text())
    elif image.suffix == ".spv":
        command = ["spirv-dis", "--raw-id", str(image)]
        kernel = read_spirv(subprocess.check_output(command, text=True))
    elif image.suffix == ".ll" and not image.name.endswith(".cpu.ll"):
        kernel = read_neutral(image.read_text())
    else:
        return None
    fault = kernel.fault()
    return fault and f"in {image.name}, {fault}"


def _fault_of(image: Path) -> str | None:
    commands = {".spv": ["spirv-val"], ".hsaco": ["llvm-objdump-22", "-d"]}
    if shutil.which("ptxas"):
        commands[".ptx"] = ["ptxas", "-arch=sm_90", "-o", str(image.with_suffix(".cubin"))]
    if image.suffix not in commands:
        return None
    command = [*commands[image.suffix], str(image)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        return f"{command[0]} rejects {image.name}\n{result.stderr}"
    if image.suffix != ".hsaco":
        return None
    if unknown := re.search(r"^\s*(<unknown>|\.long|\.byte).*", result.stdout, re.MULTILINE):
        return f"{image.name} has an unknown instruction: {unknown[0].strip()}"
    return None if "s_endpgm" in result.stdout else f"{image.name} has no s_endpgm"


def find_invalid_image(dump: Path) -> str | None:
    """Says what is wrong with the first image that is not valid."""
    faults = (_fault_of(image) or find_misaligned_access(image) for image in sorted(dump.glob("*")))
    return next(filter(None, faults), None)


if __name__ == "__main__":
    sys.exit(find_invalid_image(Path(sys.argv[1])))
