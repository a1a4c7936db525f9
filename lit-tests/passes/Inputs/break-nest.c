// Describes the first nest of the marked IR on its input, breaks the description, and validates it.
//
//   usage: break-nest nothing|band|guards|probe|address
#include "passes/nest/validate.h"
#include "passes/search.h"

#include <llvm-c/IRReader.h>
#include <stdio.h>

static void break_nest(struct nest *nest, const char *what) {
  EACH (access, nest->accesses) {
    if (!strcmp(what, "guards") && access->guards.count)
      PUSH(nest->arena, access->guards, access->guards.items[0]);
    if (!strcmp(what, "probe"))
      access->frozen = false;
    if (!strcmp(what, "address") && access->is_write)
      LLVMSetOperand(access->instruction, 1,
                     LLVMConstNull(LLVMTypeOf(ir_address(access->instruction))));
  }
  if (!strcmp(what, "band"))
    nest_root(nest)->parallel = false;
}

int main(int argc, char **argv) {
  LLVMContextRef context = LLVMContextCreate();
  struct pipeline_options options = {.last_stage = STAGE_DESCRIBE, .validates = true};
  struct search search = {.options = &options, .builder = LLVMCreateBuilderInContext(context)};
  LLVMMemoryBufferRef text;
  char *message;
  if (argc != 2 || LLVMCreateMemoryBufferWithSTDIN(&text, &message) ||
      LLVMParseIRInContext2(context, text, &search.module, &message))
    return 2;
  search_describe_all(&search);
  struct nest *nest = search.found.items->nest;
  break_nest(nest, argv[1]);
  validate_normalised(nest);
  validate_description(nest);
  puts("valid");
}
