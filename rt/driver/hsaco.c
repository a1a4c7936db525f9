// ROCm 6.3 and older load only a code object that names the device's own chip. Building one for
// each chip would take four times as long. But code for a family runs unchanged on every member,
// and version 6 of the format differs from 5 only in the header, where it can name a family.
#include "rt/driver/hsaco.h"

#include <elf.h>
#include <stdint.h>
#include <string.h>

enum { ABI_OF_VERSION_5 = 3, MACHINE_BITS = 0xff, FEATURE_BITS = 0xffff00, MOST_MEMBERS = 8 };

// LLVM's EF_AMDGPU_MACH numbers, for the families that are built by default.
static const struct family {
  uint8_t generic, members[MOST_MEMBERS];
} families[] = {
    {0x5f, {0x4c, 0x4f}},                                     // gfx942, gfx950
    {0x53, {0x36, 0x37, 0x38, 0x39, 0x3e, 0x3d, 0x45}},       // gfx1030 to 1036
    {0x54, {0x41, 0x46, 0x47, 0x44, 0x43, 0x4a, 0x55, 0x58}}, // gfx1100 to 1103, 1150 to 1153
    {0x59, {0x48, 0x4e}},                                     // gfx1200, gfx1201
};

bool hsaco_relabel(unsigned char *code, size_t size, int member) {
  Elf64_Ehdr header;
  if (size < sizeof header || member >= MOST_MEMBERS)
    return false;
  memcpy(&header, code, sizeof header);
  for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
    if (families[i].generic != (header.e_flags & MACHINE_BITS) || !families[i].members[member])
      continue;
    header.e_ident[EI_ABIVERSION] = ABI_OF_VERSION_5;
    header.e_flags = (header.e_flags & FEATURE_BITS) | families[i].members[member];
    memcpy(code, &header, sizeof header);
    return true;
  }
  return false;
}
