"""Validates the GPU images that the plugin has dumped."""

import re
import shutil
import subprocess
from pathlib import Path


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
    return next(filter(None, map(_fault_of, sorted(dump.glob("*")))), None)
