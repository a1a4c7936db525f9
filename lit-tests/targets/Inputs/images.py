"""Builds a kernel's images and validates each:  images.py BUILD_IMAGE TARGETS KERNEL.ll PREFIX

Leaves the images at PREFIX.*, with PREFIX.CHIP.s and PREFIX.spvasm as disassemblies.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3]))
from scripts.images import find_misaligned_access


def run(*command: str | Path) -> str:
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{result.stdout}failed with {result.returncode}: {' '.join(map(str, command))}")
    return result.stdout


def validate_alignment(image: str) -> None:
    if fault := find_misaligned_access(Path(image)):
        sys.exit(fault)


def validate_ptx(image: str, chip: str) -> None:
    validate_alignment(image)
    if not shutil.which("ptxas"):
        return
    # Each release of ptxas knows other chips. PTX is valid for all later ones.
    known = re.findall(r"'(sm_\d+a?)'", run("ptxas", "--help"))
    number = int(chip[3:].rstrip("a"))
    later = [name for name in known if name[-1] != "a" and int(name[3:]) > number and number < 100]
    for name in [chip] if chip in known else sorted(later, key=lambda name: int(name[3:]))[:1]:
        run("ptxas", "-O1", "-arch", name, image, "-o", f"{image}.cubin")


def validate_code_object(image: str, listing: str) -> None:
    text = run("llvm-objdump", "-d", image)
    Path(listing).write_text(text)
    if "s_endpgm" not in text or "<unknown>" in text or ".long" in text:
        sys.exit(f"{image} does not disassemble")
    if run("llvm-nm", "--dynamic", "--undefined-only", image):
        sys.exit(f"{image} has undefined symbols")


def validate_spirv(image: str) -> None:
    run("spirv-val", "--target-env", "spv1.2", image)
    validate_alignment(image)
    text = run("spirv-dis", image)
    Path(f"{image}asm").write_text(text)
    # spirv-val passes these, and drivers then fail or miscompile.
    if found := re.search(
        r"OpTypeInt (?!8 |16 |32 |64 )|OpExtension|OpSpecConstantOp|Float16", text
    ):
        sys.exit(f"{image} has {found[0]}")
    if found := re.search(r'LinkageAttributes "(?!__spirv_BuiltIn).*', text):
        sys.exit(f"{image} has {found[0]}")


def build(tool: str, targets: str, kernel: str, prefix: str) -> str:
    report = run(tool, targets, kernel, prefix)
    for target, chip in re.findall(r"^(\w+):?([\w-]*).*: built$", report, re.MULTILINE):
        if target == "nvptx":
            validate_ptx(f"{prefix}.{chip}.ptx", chip)
        elif target == "amdgpu":
            validate_code_object(f"{prefix}.{chip}.hsaco", f"{prefix}.{chip}.s")
        else:
            validate_spirv(f"{prefix}.spv")
    return report


if __name__ == "__main__":
    print(build(*sys.argv[1:]), end="")
