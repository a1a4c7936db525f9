#include "passes/emit/runtime.h"

#include "passes/describe/accesses.h"
#include "passes/emit/verify_calls.h"
#include "passes/host/effects.h"
#include "passes/host/host.h"
#include "passes/host/other_files.h"
#include "passes/nest/region.h"
#include "passes/plan/plan.h"
#include "targets/arch/arch.h"
#include "targets/cpu/assembly.h"
#include "targets/ir/ir.h"

// As tools/embed_runtime.c writes it.
__asm__(".pushsection .rodata\nruntime_assembly:\n.incbin \"" RUNTIME_ASSEMBLY "\"\n.popsection");
extern __attribute__((visibility("hidden"))) const char runtime_assembly[];

static const char *after(const char *text, int count) {
  while (count--)
    text += strlen(text) + 1;
  return text;
}

// Its prefix, which its triple and its parts follow; or null.
static const char *find_runtime(const struct arch *host) {
  for (const char *at = runtime_assembly; *at; at = after(at, 2 + STENCIL_PARTS))
    if (!strcmp(after(at, 1), host->triple))
      return at;
  return NULL;
}

bool runtime_exists_for(const struct arch *host) {
  return find_runtime(host);
}

struct census {
  struct arena *arena;
  struct map counts; // for a function, or a region's marker: its launches, up to MANY
};
enum { MANY = 2 };

static int *count_of(struct census *census, LLVMValueRef key) {
  if (!map_get(&census->counts, key))
    map_put(census->arena, &census->counts, key, NEW(census->arena, int));
  return map_get(&census->counts, key);
}

static int launches_of(struct census *census, LLVMValueRef call, bool repeats);

static int launches_in(struct census *census, LLVMValueRef function) {
  if (map_get(&census->counts, function))
    return *count_of(census, function);
  *count_of(census, function) = MANY; // if it calls itself
  struct flow *flow = flow_analyse(function);
  int count = 0;
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (call, block)
      count += count < MANY ? launches_of(census, call, flow_loop_of(flow, block)) : 0;
  flow_free(flow);
  return *count_of(census, function) = count < MANY ? count : MANY;
}

static int launches_of(struct census *census, LLVMValueRef call, bool repeats) {
  LLVMValueRef callee = ir_callee(call);
  if (!callee || LLVMIsDeclaration(callee) || ir_tag(call, ORIGINAL_TAG) >= 0)
    return 0;
  int count = ir_has_mark(callee, LAUNCHER_MARK) ? 1 : launches_in(census, callee);
  return count && repeats ? MANY : count;
}

// A launch can wait only for another, so a region that makes one needs no queue.
static bool may_launch_twice(struct census *census, LLVMValueRef function) {
  struct flow *flow = flow_analyse(function);
  struct region_map regions = region_find_all(census->arena, flow);
  bool twice = false;
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (call, block) {
      const struct region *region = map_get(&regions.innermost, call);
      while (region && region->parent)
        region = region->parent;
      if (!region || twice)
        continue;
      bool repeats = flow_loop_of(flow, block) != flow_loop_of(flow, block_of(region->begin));
      twice = (*count_of(census, region->begin) += launches_of(census, call, repeats)) >= MANY;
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

unsigned runtime_parts_of(struct nest *nest) {
  return (nest->probes.count ? 1u << PART_inspection : 0) |
         (accesses_may_have_pivots(nest) ? 1u << PART_pivots : 0) |
         (nest->term_bytes ? 1u << PART_serial : 0) | (nest->may_wait ? 1u << PART_results : 0) |
         (nest->wavefront ? 1u << PART_wavefronts : 0) |
         (verify_leeway(nest) & STENCIL_ROUNDS_OTHERWISE ? 1u << PART_leeway : 0) |
         (nest->plan->sequence ? 1u << PART_sequences : 0) |
         (verify_leeway(nest) & STENCIL_APPROXIMATES && !nest->plan->why_no_gpu
              ? 1u << PART_approximations
              : 0) |
         (nest->private_count ? 1u << PART_privates : 0) |
         (nest->plan->pairs ? 1u << PART_pairs : 0) |
         (nest->plan->has_shortcuts ? 1u << PART_shortcuts : 0);
}

unsigned runtime_choose_parts(struct arena *arena, LLVMModuleRef module,
                              const struct pipeline_options *options) {
  unsigned parts = 1u << PART_core | 1u << PART_verify;
  for (size_t i = 0; i < options->targets.count; i++)
    parts |= 1u << PART_queue | 1u << PART_gpu | 1u << (PART_cuda + options->targets.items[i].kind);
  if (may_lead_others(module))
    parts |= (1u << PART_gpu) - 1; // all that the CPU needs
  if (LLVMGetNamedFunction(module, STENCIL_PREFIX "open") ||
      LLVMGetNamedFunction(module, STENCIL_PREFIX "directive"))
    parts |= 1u << PART_queue | 1u << PART_directives | 1u << PART_courses;
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    if (ir_has_mark(at, SWEEPS_MARK))
      parts |= 1u << PART_queue | 1u << PART_library | 1u << PART_results | 1u << PART_pipelines |
               1u << PART_captures | 1u << PART_courses | 1u << PART_pairs;
  struct census census = {.arena = arena};
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    if (!(parts >> PART_queue & 1) && region_is_in(at) && may_launch_twice(&census, at))
      parts |= 1u << PART_queue;
  enum { FOR_A_CAPTURE = 3 }; // a large nest, a small one that waits for it, and a writer
  int sites = 0;
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    sites += ir_has_mark(at, LAUNCHER_MARK);
  return parts | (sites >= FOR_A_CAPTURE && parts >> PART_queue & 1 ? 1u << PART_captures : 0);
}

// Both prefixes have the same length. Returns whether the text had any.
static bool put_version(char *text) {
  char *first = strstr(text, STENCIL_PREFIX);
  const char *prefix = first ? find_runtime(&arch) : NULL;
  for (char *at = first; at; at = strstr(at, STENCIL_PREFIX))
    memcpy(at, prefix, sizeof STENCIL_PREFIX - 1);
  return first;
}

static bool name_with_version(struct arena *arena, LLVMValueRef global) {
  char *name = LLVMIsDeclaration(global) || LLVMIsAGlobalVariable(global)
                   ? arena_print(arena, "%s", ir_name(global))
                   : NULL;
  if (!name || !put_version(name))
    return false;
  LLVMSetValueName2(global, name, strlen(name));
  return true;
}

void runtime_embed(struct arena *arena, LLVMModuleRef module, unsigned parts) {
  bool has_late_tests = LLVMGetNamedFunction(module, STENCIL_PREFIX "bound");
  bool is_used = false, has_library_calls = LLVMGetNamedFunction(module, STENCIL_PREFIX "library");
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    is_used |= name_with_version(arena, at);
  for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
    is_used |= name_with_version(arena, at);
  if (!is_used)
    return;
  if (!(parts >> PART_queue & 1))
    parts &= ~(1u << PART_results | 1u << PART_pairs | 1u << PART_shortcuts);
  if (parts >> PART_wavefronts & 1 && parts >> PART_queue & 1)
    parts |= 1u << PART_pipelines;
  if (parts >> PART_inspection & 1 && parts >> PART_queue & 1)
    parts |= 1u << PART_courses;
  if (has_late_tests && parts >> PART_results & 1)
    parts |= 1u << PART_ahead;
  if (has_library_calls && parts >> PART_queue & 1)
    parts |= 1u << PART_library;
  const char *text = after(find_runtime(&arch), 1);
  for (int part = 0; part < STENCIL_PARTS; part++) {
    text = after(text, 1);
    if (parts >> part & 1)
      assembly_embed(module, text);
  }
  size_t size;
  char *all = arena_print(arena, "%s", LLVMGetModuleInlineAsm(module, &size));
  put_version(all);
  LLVMSetModuleInlineAsm2(module, all, size);
}
