#include "passes/emit/runtime.h"

#include "passes/host/effects.h"
#include "passes/host/host.h"
#include "passes/nest/region.h"
#include "targets/cpu/assembly.h"
#include "targets/ir/ir.h"

// As tools/embed_runtime.c writes it.
__asm__(".pushsection .rodata\nruntime_assembly:\n.incbin \"" RUNTIME_ASSEMBLY "\"\n.popsection");
extern __attribute__((visibility("hidden"))) const char runtime_assembly[];

// A launch can wait only for another, so a region with one site outside any loop needs no queue.
static bool may_launch_twice(struct arena *arena, LLVMValueRef function) {
  struct flow *flow = flow_analyse(function);
  struct region_map regions = region_find_all(arena, flow);
  struct map seen = {0};
  bool twice = false;
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (call, block) {
      struct region *region = map_get(&regions.innermost, call);
      LLVMValueRef callee = ir_callee(call);
      if (!region || !callee || LLVMIsDeclaration(callee) || ir_tag(call, ORIGINAL_TAG) >= 0)
        continue;
      twice |= !ir_has_mark(callee, OWN_MARK) || region->parent || map_get(&seen, region) ||
               flow_loop_of(flow, block) != flow_loop_of(flow, block_of(region->begin));
      map_put(arena, &seen, region, call);
    }
  flow_free(flow);
  return twice;
}

// Such code may come to serve a library that is opened later, whatever that needs.
static bool may_lead_others(LLVMModuleRef module) {
  return LLVMGetNamedFunction(module, "dlopen") ||
         (LLVMGetModuleFlag(module, "PIC Level", strlen("PIC Level")) &&
          !LLVMGetModuleFlag(module, "PIE Level", strlen("PIE Level")));
}

unsigned runtime_choose_parts(struct arena *arena, LLVMModuleRef module,
                              const struct pipeline_options *options, bool has_probes) {
  unsigned parts = 1u << PART_core | 1u << PART_verify;
  for (size_t i = 0; i < options->targets.count; i++)
    parts |= 1u << PART_queue | 1u << PART_gpu | 1u << (PART_cuda + options->targets.items[i].kind);
  if (has_probes || may_lead_others(module))
    parts |= 1u << PART_inspection;
  if (LLVMGetNamedFunction(module, STENCIL_PREFIX "open") ||
      LLVMGetNamedFunction(module, STENCIL_PREFIX "directive") || may_lead_others(module))
    parts |= 1u << PART_queue | 1u << PART_directives;
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    if (!(parts >> PART_queue & 1) && region_is_in(at) && may_launch_twice(arena, at))
      parts |= 1u << PART_queue;
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    parts |= (unsigned)ir_has_mark(at, PIVOTS_MARK) << PART_pivots |
             (unsigned)(ir_has_mark(at, SERIAL_MARK) || may_lead_others(module)) << PART_serial;
  return parts;
}

// Both prefixes have the same length. Returns whether the text had any.
static bool put_version(char *text) {
  char *first = strstr(text, STENCIL_PREFIX);
  for (char *at = first; at; at = strstr(at, STENCIL_PREFIX))
    memcpy(at, runtime_assembly, sizeof STENCIL_PREFIX - 1);
  return first;
}

static bool name_with_version(struct arena *arena, LLVMValueRef global) {
  char *name = LLVMIsDeclaration(global) ? arena_print(arena, "%s", ir_name(global)) : NULL;
  if (!name || !put_version(name))
    return false;
  LLVMSetValueName2(global, name, strlen(name));
  return true;
}

void runtime_embed(struct arena *arena, LLVMModuleRef module, unsigned parts) {
  bool is_used = false;
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    is_used |= name_with_version(arena, at);
  for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
    is_used |= name_with_version(arena, at);
  if (!is_used)
    return;
  const char *text = runtime_assembly;
  for (int part = 0; part < STENCIL_PARTS; part++) {
    text += strlen(text) + 1;
    if (parts >> part & 1)
      assembly_embed(module, text);
  }
  size_t size;
  char *all = arena_print(arena, "%s", LLVMGetModuleInlineAsm(module, &size));
  put_version(all);
  LLVMSetModuleInlineAsm2(module, all, size);
}
