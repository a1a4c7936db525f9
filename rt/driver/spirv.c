#include "rt/driver/spirv.h"

#include "rt/driver/library.h"

#include <stdlib.h>

enum {
  SPIRV_BOUND_WORD = 3,
  SPIRV_HEADER_WORDS = 5,
  OP_EXT_INST = 12,
  OP_CAPABILITY = 17,
  OP_TYPE_FLOAT = 22,
  OP_TYPE_VECTOR = 23,
  OP_F_CONVERT = 115,
  OP_F_NEGATE = 127,
  OP_F_DIV = 136,
  OP_DOT = 148,
  OP_F_ORD_EQUAL = 180,
  OP_F_UNORD_GREATER_THAN_EQUAL = 191,
  CAPABILITY_FLOAT16 = 9,
  CAPABILITY_FLOAT64 = 10,
  OPENCL_STD_SQRT = 61,
  OPENCL_STD_LAST_MATH = 110,
};

// `is_float` marks the ids of float types and of their values: an instruction with a result starts
// with its type and its id, and no other instruction of three words starts with either kind of id.
bool spirv_scan(const struct stencil_image *image, struct arithmetic *uses,
                struct driver_error *error) {
  const uint32_t *words = (const uint32_t *)image->bytes;
  size_t count = (size_t)image->size / sizeof *words, at = SPIRV_HEADER_WORDS;
  if (count <= at || words[0] != SPIRV_MAGIC)
    return driver_fail(error, "the SPIR-V image is damaged");
  size_t bound = words[SPIRV_BOUND_WORD];
  bool *is_float = driver_calloc(bound + 1, error);
  if (!is_float)
    return false;
  for (size_t length; at < count && (length = words[at] >> 16) && length <= count - at;
       at += length) {
    // Missing operands, and literals too large to be ids, read as 0, which is no id.
    uint32_t opcode = words[at] & 0xffff, word[6] = {0}, id[6] = {0};
    for (size_t i = 1; i < 6 && i < length; i++) {
      word[i] = words[at + i];
      id[i] = word[i] < bound ? word[i] : 0;
    }
    if (opcode == OP_CAPABILITY) {
      uses->halves |= word[1] == CAPABILITY_FLOAT16;
      uses->doubles |= word[1] == CAPABILITY_FLOAT64;
    } else if (opcode == OP_TYPE_FLOAT || opcode == OP_TYPE_VECTOR) {
      is_float[id[1]] = opcode == OP_TYPE_FLOAT ? word[2] == 32 : is_float[id[2]];
    } else if (id[2] && is_float[id[1]]) {
      is_float[id[2]] = true;
    }
    if (opcode == OP_EXT_INST && word[4] <= OPENCL_STD_LAST_MATH) {
      uses->floats |= is_float[id[1]] || is_float[id[5]];
      uses->float_division_or_sqrt |= is_float[id[1]] && word[4] == OPENCL_STD_SQRT;
    } else if (opcode == OP_F_CONVERT || (opcode >= OP_F_NEGATE && opcode <= OP_DOT) ||
               (opcode >= OP_F_ORD_EQUAL && opcode <= OP_F_UNORD_GREATER_THAN_EQUAL)) {
      uses->floats |= is_float[id[1]] || is_float[id[3]];
      uses->float_division_or_sqrt |= is_float[id[1]] && opcode == OP_F_DIV;
    }
  }
  free(is_float);
  return at == count || driver_fail(error, "the SPIR-V image is damaged");
}
