"""Finds an access to a GPU's local or private memory that needs more alignment than its variable.

A CPU runs such an access, and an NVIDIA card faults. Each value is traced to the variables that it
may point into, through every instruction but a load or a call, and without regard to order.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field


@dataclass
class Kernel:
    alignments: dict[str, int] = field(default_factory=dict)  # 0 if a variable states none
    users: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    accesses: list[tuple[str, int, str]] = field(default_factory=list)  # address, need, its line

    def derive(self, value: str, operands: list[str]) -> None:
        for operand in operands:
            self.users[operand].append(value)

    def pointers_into(self, variable: str) -> set[str]:
        found, work = {variable}, [variable]
        while work:
            fresh = set(self.users[work.pop()]) - found
            found |= fresh
            work += fresh
        return found

    def fault(self) -> str | None:
        for variable, alignment in self.alignments.items():
            if not alignment:
                return f"{variable} states no alignment"
            pointers = self.pointers_into(variable)
            for address, need, line in self.accesses:
                if address in pointers and need > alignment:
                    access = " ".join(line.split())
                    return f"{variable} is aligned to {alignment}, but '{access}' needs {need}"
        return None


def read_ptx(text: str) -> Kernel:
    """In PTX every access must be aligned to its whole width."""
    kernel, name = Kernel(), r"%\w+|[A-Za-z_$][\w$]*"
    for line in text.splitlines():
        if found := re.match(rf"\s*\.(?:shared|local)\s+(?:\.align (\d+) )?\S+\s+({name})", line):
            kernel.alignments[found[2]] = int(found[1] or 0)
        elif found := re.match(rf"\s*(?:@\S+\s+)?(?:ld|st|atom|red)(\.\S+)[^[]*\[({name})", line):
            if not re.search(r"\.(global|param|const)\b", found[1]):
                lanes, bits = re.findall(r"(?:\.v(\d))?\.[bsuf](\d+)$", found[1])[0]
                kernel.accesses.append((found[2], int(lanes or 1) * int(bits) // 8, line))
        elif found := re.match(r"\s*(?:@\S+\s+)?(?!setp)[a-z]\S*\s+(%\w+),(.*);", line):
            kernel.derive(found[1], re.findall(name, found[2]))
    return kernel


def read_spirv(text: str) -> Kernel:
    """Takes the output of `spirv-dis --raw-id`. LLVM leaves out an alignment of one."""
    kernel = Kernel()
    stated = dict(re.findall(r"OpDecorate (%\d+) Alignment (\d+)", text))
    for line in text.splitlines():
        if found := re.search(r"(%\d+) = OpVariable \S+ (?:Workgroup|Function)", line):
            kernel.alignments[found[1]] = int(stated.get(found[1], 1))
        elif found := re.search(r"Op(?:Load \S+|Store) (%\d+).*Aligned\S* (\d+)", line):
            kernel.accesses.append((found[1], int(found[2]), line))
        elif found := re.search(
            r"(%\d+) = Op(?!Load|Atomic|ExtInst|\w*(?:Equal|Than))\w+(.*)", line
        ):
            kernel.derive(found[1], re.findall(r"%\d+", found[2]))
    return kernel


def read_neutral(text: str) -> Kernel:
    """An AMDGPU code object has addresses and no variables, so its source is checked instead."""
    kernel, name = Kernel(), r'[%@](?:[-\w.$]+|"[^"]*")'
    for line in text.splitlines():
        stated = re.search(r", align (\d+)", line)
        alignment = int(stated[1]) if stated else 0
        if found := re.match(rf"\s*({name}) = (?:alloca |[a-z_ ]*addrspace\(3\) global )", line):
            kernel.alignments[found[1]] = alignment
        elif found := re.match(
            rf"\s*(?:\S+ = )?(?:(?:load|store) .*?,|atomicrmw).*?({name})", line
        ):
            kernel.accesses.append((found[1], alignment, line))
        elif found := re.match(rf"\s*({name}) = (?!icmp|(?:tail )?call)(.*)", line):
            kernel.derive(found[1], re.findall(name, found[2]))
    return kernel
