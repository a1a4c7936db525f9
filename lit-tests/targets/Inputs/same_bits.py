"""Compares functions on a device with the host:  same_bits.py TOOLS SOURCE PREFIX [options]

Every external function of SOURCE (C or IR) takes up to three scalars and returns one. They are all
inlined into one neutral kernel, whose images are built and validated. Where there is an OpenCL
device, run-kernel then applies both builds of the kernel to the same awkward operands.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from images import build, run

from scripts.runs import HAS_SPIRV

# Where each type lies in run-kernel's `struct operand`. Integers are first.
OPERAND_SIZE = 24
OFFSETS = {"double": 8, "float": 16, "half": 20}
TYPE = r"\b(?:double|float|half|i\d+)\b"
PREAMBLE = """
declare i32 @stencil.group_id(i32)
declare i32 @stencil.local_id(i32)
define void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in) {attributes} {{
  %group = call i32 @stencil.group_id(i32 0)
  %local = call i32 @stencil.local_id(i32 0)
  %first = mul i32 %group, 64
  %sum = add i32 %first, %local
  %item = zext i32 %sum to i64
  %out.offset = mul i64 %item, {results_size}
  %in.offset = mul i64 %item, {operands_size}
  %results = getelementptr i8, ptr addrspace(1) %out, i64 %out.offset
  %operands = getelementptr i8, ptr addrspace(1) %in, i64 %in.offset"""


def apply(number: int, name: str, result: str, parameters: list[str]) -> list[str]:
    lines, arguments, value = [], [], f"%f{number}"
    for index, kind in enumerate(parameters):
        offset = index * OPERAND_SIZE + OFFSETS.get(kind, 0)
        argument = f"{value}.a{index}"
        lines.append(f"{argument}.p = getelementptr i8, ptr addrspace(1) %operands, i64 {offset}")
        if kind in OFFSETS or int(kind[1:]) % 8 == 0:
            lines.append(f"{argument} = load {kind}, ptr addrspace(1) {argument}.p")
        else:
            lines.append(f"{argument}.word = load i64, ptr addrspace(1) {argument}.p")
            lines.append(f"{argument} = trunc i64 {argument}.word to {kind}")
        arguments.append(f"{kind} {argument}")
    return [
        *lines,
        f"{value} = call {result} @{name}({', '.join(arguments)}) alwaysinline",
        f"{value}.p = getelementptr i8, ptr addrspace(1) %results, i64 {8 * number}",
        f"store {result} {value}, ptr addrspace(1) {value}.p",
    ]


def main() -> None:
    parser = argparse.ArgumentParser()
    for name in ("tools", "source", "prefix"):
        parser.add_argument(name)
    targets = "nvptx,amdgpu:gfx90a,amdgpu:gfx12-generic" + ",spirv" * HAS_SPIRV
    parser.add_argument("--targets", default=targets)
    parser.add_argument("--ulps", type=int, default=0, help="use approx, with this tolerance")
    options, flags = parser.parse_known_args()
    prefix = options.prefix

    clang = ["clang", "-Wno-override-module", "-ffp-contract=off"]
    flags = flags if "-O2" in flags else ["-O1", "-Xclang", "-disable-llvm-passes", *flags]
    text = run(*clang, *flags, "-S", "-emit-llvm", options.source, "-o", "-")
    text = re.sub(r"^target triple.*", "", text, flags=re.MULTILINE)
    functions = re.findall(
        rf"^define (?!internal).*?({TYPE}) @([\w.]+)\((.*)\)", text, re.MULTILINE
    )

    attributes = '"stencil-group-size"="64,1,1"' + ' "stencil-approx"' * (options.ulps > 0)
    sizes = {"results_size": 8 * len(functions), "operands_size": 3 * OPERAND_SIZE}
    lines = [text, PREAMBLE.format(attributes=attributes, **sizes)]
    for number, (result, name, parameters) in enumerate(functions):
        lines += apply(number, name, result, re.findall(TYPE, parameters))
    Path(f"{prefix}.whole.ll").write_text("\n".join([*lines, "ret void", "}", ""]))

    inline = ["-passes=internalize,always-inline,globaldce", "-internalize-public-api-list=kernel"]
    run("opt", *inline, "-S", f"{prefix}.whole.ll", "-o", f"{prefix}.ll")
    print(build(f"{options.tools}/build-image", options.targets, f"{prefix}.ll", prefix), end="")
    if "OCL_ICD_VENDORS" not in os.environ or "spirv" not in options.targets:
        return
    run(*clang, "-O0", "-shared", "-fPIC", f"{prefix}.ll", "-o", f"{prefix}.so", "-lm")
    results = [f"{result}:{name}" for result, name, _ in functions]
    command = [f"{options.tools}/run-kernel", f"{prefix}.spv", os.path.abspath(f"{prefix}.so")]
    sys.exit(subprocess.call([*command, str(options.ulps), *results]))


if __name__ == "__main__":
    main()
