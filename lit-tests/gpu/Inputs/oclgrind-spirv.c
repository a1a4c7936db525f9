// A libOpenCL.so.1 that gives Oclgrind, which it is linked with, a way to take SPIR-V.
//
// Oclgrind loads LLVM 14 bitcode as a program binary, so each module is translated. The files go to
// the directory SPIRV_WORK. DROP_BARRIER=N leaves out each module's Nth barrier, counted from 1.
#define CL_TARGET_OPENCL_VERSION 210
#include <CL/cl.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  HEADER_WORDS = 5,
  BOUND_WORD = 3,
  OP_TYPE_INT = 21,
  OP_TYPE_FLOAT = 22,
  OP_CONSTANT = 43,
  OP_CONSTANT_NULL = 46,
  OP_CONTROL_BARRIER = 224,
};

static void require(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "oclgrind-spirv: cannot %s\n", what);
    abort();
  }
}

static cl_int answer(const void *from, size_t size, size_t room, void *to, size_t *needed) {
  if (needed)
    *needed = size;
  if (to && room < size)
    return CL_INVALID_VALUE;
  if (to)
    memcpy(to, from, size);
  return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
  static const char version[] = "OpenCL 2.1 Oclgrind", language[] = "SPIR-V_1.2";
  // It computes with the host's arithmetic, whatever it says.
  static const cl_device_fp_config exact =
      CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  switch (param_name) {
  case CL_DEVICE_VERSION:
    return answer(version, sizeof version, param_value_size, param_value, param_value_size_ret);
  case CL_DEVICE_IL_VERSION:
    return answer(language, sizeof language, param_value_size, param_value, param_value_size_ret);
  case CL_DEVICE_SINGLE_FP_CONFIG:
    return answer(&exact, sizeof exact, param_value_size, param_value, param_value_size_ret);
  default:
    return ((__typeof__(&clGetDeviceInfo))dlsym(RTLD_NEXT, "clGetDeviceInfo"))(
        device, param_name, param_value_size, param_value, param_value_size_ret);
  }
}

// The translator asserts on an OpConstantNull of a number, so that becomes an OpConstant.
static void write_module(const uint32_t *words, size_t count, FILE *out) {
  const char *drop = getenv("DROP_BARRIER");
  long barriers_left = drop ? strtol(drop, NULL, 10) : 0;
  uint32_t *widths = calloc(words[BOUND_WORD], sizeof *widths);
  require(widths != NULL, "allocate");
  fwrite(words, sizeof *words, HEADER_WORDS, out);
  for (const uint32_t *at = words + HEADER_WORDS; at < words + count; at += *at >> 16) {
    uint32_t opcode = *at & 0xffff;
    if (opcode == OP_TYPE_INT || opcode == OP_TYPE_FLOAT)
      widths[at[1]] = at[2];
    if (opcode == OP_CONSTANT_NULL && widths[at[1]]) {
      uint32_t length = widths[at[1]] > 32 ? 5 : 4;
      fwrite((uint32_t[5]){length << 16 | OP_CONSTANT, at[1], at[2]}, sizeof *at, length, out);
    } else if (opcode != OP_CONTROL_BARRIER || --barriers_left != 0) {
      fwrite(at, sizeof *at, *at >> 16, out);
    }
  }
  free(widths);
}

static FILE *open_work_file(const char *name, const char *mode) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", getenv("SPIRV_WORK"), name);
  FILE *file = fopen(path, mode);
  require(file != NULL, "open a file in SPIRV_WORK");
  return file;
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length,
                                 cl_int *errcode_ret) {
  FILE *file = open_work_file("module.spv", "wb");
  write_module(il, length / sizeof(uint32_t), file);
  require(fclose(file) == 0, "write the module");
  // NOLINTNEXTLINE(bugprone-command-processor)
  require(system("cd \"$SPIRV_WORK\" && llvm-spirv-14 -r module.spv -o module.bc") == 0,
          "translate the module");

  file = open_work_file("module.bc", "rb");
  require(fseek(file, 0, SEEK_END) == 0, "measure the bitcode");
  size_t size = (size_t)ftell(file);
  unsigned char *bitcode = malloc(size);
  require(bitcode && fseek(file, 0, SEEK_SET) == 0 && fread(bitcode, size, 1, file) == 1,
          "read the bitcode");
  fclose(file);

  cl_device_id device;
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, NULL);
  cl_program program = clCreateProgramWithBinary(
      context, 1, &device, &size, (const unsigned char *[]){bitcode}, NULL, errcode_ret);
  free(bitcode);
  return program;
}
