"""Makes a shared library's references to clang and LLVM weak, in place.

Any version of clang can then load the plugin far enough for version.cpp to say which one it needs.
No linker has an option for this, and objcopy does not edit the dynamic symbol table.
"""

import re
import struct
import sys
from pathlib import Path

# Of 64-bit little-endian ELF, the fields that matter here.
HEADER = struct.Struct("<40xQ12xH")  # e_shoff, e_shnum
SECTION = struct.Struct("<4xI16xQQI20x")  # sh_type, sh_offset, sh_size, sh_link
SYMBOL = struct.Struct("<IBxH16x")  # st_name, st_info, st_shndx
ST_INFO = 4
SHT_DYNSYM, SHN_UNDEF, STB_WEAK = 11, 0, 2

COMPILER_SYMBOL = re.compile(rb"_Z[A-Z]*(5clang|4llvm)|LLVM")


def weaken(image: bytearray) -> None:
    start, count = HEADER.unpack_from(image)
    sections = [SECTION.unpack_from(image, start + i * SECTION.size) for i in range(count)]
    _, table, size, link = next(section for section in sections if section[0] == SHT_DYNSYM)
    names = sections[link][1]
    for symbol in range(table, table + size, SYMBOL.size):
        name, info, section = SYMBOL.unpack_from(image, symbol)
        if section == SHN_UNDEF and COMPILER_SYMBOL.match(image, names + name):
            image[symbol + ST_INFO] = STB_WEAK << 4 | info & 0xF


def main() -> None:
    library = Path(sys.argv[1])
    image = bytearray(library.read_bytes())
    weaken(image)
    library.write_bytes(image)


if __name__ == "__main__":
    main()
