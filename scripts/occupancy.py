"""Requires each image in a directory to spill nothing and to leave room for half occupancy.

A fused kernel for NVIDIA, or a sequence's, needs only a quarter, as each of its threads has several
steps in flight.

usage: python3 -m scripts.occupancy DIRECTORY ptx|hsaco

PTX is assembled for sm_90. Occupancy is the share of a processor's waves that can be resident,
given the registers and the local memory that a group takes.
"""

import math
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Processor:
    """A streaming multiprocessor, a compute unit, or an RDNA work-group processor."""

    lanes: int  # of a wave
    simds: int
    waves: int  # of one SIMD
    registers: int  # for each lane of one SIMD
    register_step: int
    local_bytes: int
    local_step: int
    local_reserve: int  # for each group
    groups: int


PROCESSORS = {
    "sm_90": Processor(32, 4, 16, 512, 8, 228 << 10, 128, 1024, 32),
    "gfx942": Processor(64, 4, 8, 512, 8, 64 << 10, 512, 0, 16),
    "gfx1100": Processor(32, 4, 16, 1536, 24, 128 << 10, 1024, 0, 32),
}


@dataclass(frozen=True)
class Usage:
    chip: str
    threads: int
    registers: int
    local_bytes: int
    spills: int  # bytes or registers, and variables that stayed in private memory


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)


def total(pattern: str, text: str) -> int:
    return sum(map(int, re.findall(pattern, text)))


def ptx_usage(image: Path) -> Usage:
    """Leaves the machine code beside the image, as .cubin."""
    code = image.with_suffix(".cubin")
    log = output_of("ptxas", "-v", "-lineinfo", "-arch=sm_90", image, "-o", code)
    (group,) = re.findall(r"\.reqntid (.*)", image.read_text())
    return Usage(
        chip="sm_90",
        threads=math.prod(map(int, group.split(","))),
        registers=total(r"Used (\d+) registers", log),
        local_bytes=total(r"(\d+) bytes smem", log),
        spills=total(r"(\d+) bytes (?:stack frame|spill stores)", log),
    )


def code_object_usage(image: Path) -> Usage:
    notes = output_of("llvm-readelf", "--notes", image)
    return Usage(
        chip=image.suffixes[-2][1:],
        threads=total(r"\.max_flat_workgroup_size: *(\d+)", notes),
        registers=total(r"\.vgpr_count: *(\d+)", notes),
        local_bytes=total(r"\.group_segment_fixed_size: *(\d+)", notes),
        spills=total(r"\.(?:[sv]gpr_spill_count|private_segment_fixed_size): *(\d+)", notes),
    )


def round_up(number: int, step: int) -> int:
    return math.ceil(number / step) * step


def occupancy(usage: Usage) -> float:
    chip = PROCESSORS[usage.chip]
    group_waves = math.ceil(usage.threads / chip.lanes)
    simd_waves = min(chip.waves, chip.registers // round_up(usage.registers, chip.register_step))
    groups = min(chip.groups, chip.simds * simd_waves // group_waves)
    if local_bytes := round_up(usage.local_bytes + chip.local_reserve, chip.local_step):
        groups = min(groups, chip.local_bytes // local_bytes)
    return groups * group_waves / (chip.simds * chip.waves)


def main(directory: str, kind: str) -> int:
    images = sorted(Path(directory).glob(f"*.{kind}"))
    faults = 0
    for image in images:
        usage = ptx_usage(image) if kind == "ptx" else code_object_usage(image)
        share = occupancy(usage)
        is_deep = ".fused.sm_" in image.name or ".sequence." in image.name
        fits = share >= (0.25 if is_deep else 0.5) and not usage.spills
        faults += not fits
        print(
            f"{'ok' if fits else 'FAIL'} {image.name}: {usage.threads} threads, "
            f"{usage.registers} registers, {usage.local_bytes} local bytes, "
            f"{usage.spills} spilled, occupancy {share:.0%}"
        )
    return 1 if faults or not images else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
