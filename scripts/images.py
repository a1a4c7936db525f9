"""Validates GPU images:  python3 -m scripts.images DUMP_DIRECTORY

A code object's disassembly is left beside it as .s, and a SPIR-V module's as .spvasm.
"""

import re
import shutil
import sys
from functools import cache
from pathlib import Path

from scripts.alignment import read_neutral, read_ptx, read_spirv
from scripts.runs import LLVM, RunError, succeed

IMAGE_SUFFIXES = {"nvptx": ".ptx", "amdgpu": ".hsaco", "spirv": ".spv"}
# spirv-val passes these, and drivers then fail or miscompile.
UNPORTABLE_SPIRV = re.compile(
    r"OpTypeInt (?!8 |16 |32 |64 )|OpExtension|OpSpecConstantOp|Float16"
    r'|LinkageAttributes "(?!__spirv_BuiltIn).*'
)


@cache
def _ptxas_chip(chip: str) -> str | None:
    """Each release of ptxas knows other chips. PTX is valid for all later ones."""
    known = re.findall(r"'(sm_\d+a?)'", succeed(["ptxas", "--help"]).stdout)
    number = int(chip[3:].rstrip("a"))
    later = [name for name in known if name[-1] != "a" and int(name[3:]) > number and number < 100]
    return chip if chip in known else min(later, key=lambda name: int(name[3:]), default=None)


def _fault_of_ptx(image: Path, chip: str) -> str | None:
    if shutil.which("ptxas") and (known := _ptxas_chip(chip)):
        succeed(["ptxas", "-O1", "-arch", known, image, "-o", f"{image}.cubin"])
    return read_ptx(image.read_text()).fault()


def _fault_of_code_object(image: Path) -> str | None:
    text = succeed([f"llvm-objdump-{LLVM}", "-d", image]).stdout
    image.with_suffix(".s").write_text(text)
    if unknown := re.search(r"^\s*(.*<unknown>|\.long|\.byte).*", text, re.MULTILINE):
        return f"an instruction is unknown: {unknown[0].strip()}"
    if undefined := succeed([f"llvm-nm-{LLVM}", "--dynamic", "--undefined-only", image]).stdout:
        return f"symbols are undefined:\n{undefined}"
    return None if "s_endpgm" in text else "there is no s_endpgm"


def _fault_of_spirv(image: Path) -> str | None:
    succeed(["spirv-val", "--target-env", "spv1.2", image])
    image.with_suffix(".spvasm").write_text(succeed(["spirv-dis", image]).stdout)
    text = succeed(["spirv-dis", "--raw-id", image]).stdout
    if found := UNPORTABLE_SPIRV.search(text):
        return f"there is {found[0]}"
    return read_spirv(text).fault()


def validate(image: Path, ptx_chip: str = "sm_90") -> None:
    """Also takes the neutral kernel that an image is made from, and passes any other file."""
    fault = None
    if image.suffix == ".ptx":
        fault = _fault_of_ptx(image, ptx_chip)
    elif image.suffix == ".hsaco":
        fault = _fault_of_code_object(image)
    elif image.suffix == ".spv":
        fault = _fault_of_spirv(image)
    elif image.suffix == ".ll" and not image.name.endswith(".cpu.ll"):
        fault = read_neutral(image.read_text()).fault()
    if fault:
        raise RunError(f"in {image.name}, {fault}")


def find_invalid_image(dump: Path) -> str | None:
    """Says what is wrong with the first image that is not valid."""
    try:
        for image in sorted(dump.glob("*")):
            validate(image)
    except RunError as error:
        return str(error)
    return None


if __name__ == "__main__":
    sys.exit(find_invalid_image(Path(sys.argv[1])))
