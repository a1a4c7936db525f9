"""Builds for AArch64 on another machine, and runs the programs under qemu-user."""

import os
from pathlib import Path

FLAGS = ["--target=aarch64-linux-gnu"]
# One with NEON alone, and others with SVE vectors of so many bytes.
NEON = "neoverse-n1"
PROCESSORS = [NEON, *(f"max,sve-default-vector-length={size}" for size in (32, 64, 16))]
EM_AARCH64 = b"\xb7\x00"


def emulator_for(program: Path) -> list[str]:
    """The command that must go before it; none if it is for this machine."""
    with program.open("rb") as file:
        header = file.read(20)
    if header[18:] != EM_AARCH64 or os.uname().machine == "aarch64":
        return []
    return ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
