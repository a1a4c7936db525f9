"""Counts the instructions that an NVIDIA card would issue, without one.

The stand-in for the driver says how many warps ran each line of the PTX, and ptxas says which line
each machine instruction came from. ptxas moves arithmetic freely, but no branch, barrier or access
of memory. So those tell how often a block of machine code runs, and all its instructions count that
often, also the ones that a predicate turns off.
"""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median_high

from scripts.runs import succeed

WARP = 32
INSTRUCTION = re.compile(r"\s*/\*[0-9a-f]+\*/\s+(@!?U?P\w+ )?\s*(\w+)(.*);")
ENDS_BLOCK = ("BRA", "BRX", "EXIT", "RET", "CALL")
STAYS_IN_PLACE = ("BAR", "LDG", "STG", "LDS", "STS", "LDL", "STL", "ATOMS", "ATOMG", "REDG")


@dataclass(frozen=True)
class Instruction:
    opcode: str
    line: int  # of the PTX
    text: str


Block = list[Instruction]


def disassemble(code: Path) -> dict[str, list[Block]]:
    """The blocks of each kernel, without the padding after its end."""
    listing = succeed([os.environ["NVDISASM"], "--print-code", "--print-line-info-ptx", code])
    sections = re.split(r"^\.text\.(\w+):$", listing.stdout, flags=re.MULTILINE)[1:]
    return {
        name: list(_blocks(text))[:-1]  # the last is a loop that nothing reaches
        for name, text in zip(sections[::2], sections[1::2], strict=True)
    }


def _blocks(text: str) -> Iterator[Block]:
    block: Block = []
    line = 0
    for row in text.split("\n"):
        if place := re.search(r'nv_debug_ptx_txt\S*", line (\d+)', row):
            line = int(place[1])
        found = INSTRUCTION.match(row)
        if found and found[2] != "NOP":
            block.append(Instruction(found[2], line, found[0].split("*/")[1].strip()))
        if block and (row.endswith(":") or block[-1].opcode in ENDS_BLOCK):
            yield block
            block = []


def warps_of(block: Block, warps: Mapping[int, int]) -> int:
    known = [each for each in block if each.line in warps]
    fixed = [warps[each.line] for each in known if each.opcode in STAYS_IN_PLACE]
    middle = median_high([warps[each.line] for each in known] or [0])
    if block[-1] in known and block[-1].opcode in ENDS_BLOCK and block[-1].text.startswith("@"):
        fixed.append(warps[block[-1].line])
    return max(fixed, default=middle)


def issued(blocks: list[Block], warps: Mapping[int, int]) -> int:
    """For each lane of each warp, whether or not it has a point."""
    return WARP * sum(len(block) * warps_of(block, warps) for block in blocks)
