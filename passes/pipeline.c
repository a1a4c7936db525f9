// First, crossings.c settles which function each loop ends up in, where that decides its bits.
// Then the way through, for each loop of a region from the outermost in:
//
//   outline     on a copy, so that a refusal leaves no trace
//   normalise   before any optimisation, which would turn loads into carried values
//   describe    a loop that is refused hands over to the loops and the calls inside it
//   plan, kernels, launcher
//   insert      last of all, since a host may yet be copied into another nest as its callee
//   host        what is left of each region learns to wait for its launches
#include "passes/pipeline.h"

#include "passes/describe/describe.h"
#include "passes/emit/emit.h"
#include "passes/emit/runtime.h"
#include "passes/emit/site.h"
#include "passes/emit/verify_calls.h"
#include "passes/host/directives.h"
#include "passes/host/host.h"
#include "passes/normalise/crossings.h"
#include "passes/normalise/depth.h"
#include "passes/normalise/normalise.h"
#include "passes/normalise/outline.h"
#include "passes/normalise/unwinding.h"
#include "passes/support/branches.h"
#include "passes/support/bridge.h"
#include "passes/support/marker.h"
#include "passes/support/stack.h"

#include <stdio.h>

enum {
  DEEPEST_LOOPS = 32,   // as written; unrolling may bring a nest within STENCIL_MAX_DEPTH
  DEEPEST_CALLS = 10000 // between a region and its loops
};

// A function whose loops are looked at: one with a region, or a copy of one that a region calls.
// The copy is what the region calls from then on, so the function's other callers are not affected.
struct unit {
  LLVMValueRef function;
  const char *name;
  bool is_copy, visited;
  struct flow *flow;
  struct region_map regions;
  struct finding *finding;
};

// What a part of a unit came to.
struct finding {
  bool has_nest;
  struct refusal refusal; // of the first of its innermost loops that is no nest
};

struct site {
  struct nest *nest;
  LLVMValueRef launcher;
  block_list original;
};

struct redirect {
  LLVMValueRef call;
  struct unit *copy;
};

struct pipeline {
  struct arena arena;
  LLVMModuleRef module;
  const struct pipeline_options *options;
  LLVMBuilderRef builder;
  LIST(struct unit *) units;
  struct map originals, copies; // units, by the user's function
  struct map findings;          // by region
  struct depths depths;
  int calls_entered;
  LIST(struct site) sites;
  LIST(struct redirect) redirects;
};

static struct unit *add_unit(struct pipeline *pipeline, LLVMValueRef function, const char *name) {
  // A variable that changes after setjmp must stay in memory, as it would without the plugin.
  if (!bridge_calls_setjmp(function))
    bridge_run_passes(function, "sroa<modify-cfg>");
  branches_thread_cleanups(function);
  bridge_run_passes(function, "simplifycfg,loop-simplify,lcssa");
  struct unit *unit = NEW(&pipeline->arena, struct unit);
  *unit = (struct unit){.function = function,
                        .name = name,
                        .flow = flow_analyse(function),
                        .finding = NEW(&pipeline->arena, struct finding)};
  unit->regions = region_find_all(&pipeline->arena, unit->flow);
  EACH (region, unit->regions.regions)
    map_put(&pipeline->arena, &pipeline->findings, region, NEW(&pipeline->arena, struct finding));
  PUSH(&pipeline->arena, pipeline->units, unit);
  return unit;
}

// An inner loop may well be sequential by nature; then the obstacle of the loop around it says
// more.
static bool is_about_order(struct refusal refusal) {
  return strstr("dependence carried-value uncounted early-exit too-large inner-clauses",
                refusal.name);
}

static void add_finding(struct finding *sum, struct finding part) {
  sum->has_nest |= part.has_nest;
  if (!sum->refusal.name ||
      (part.refusal.name && is_about_order(sum->refusal) && !is_about_order(part.refusal)))
    sum->refusal = part.refusal;
}

static void credit_regions(struct pipeline *pipeline, const struct region *region,
                           struct finding finding) {
  for (; region; region = region->parent)
    add_finding(map_get(&pipeline->findings, region), finding);
}

static const struct region *region_of(const struct unit *unit, struct flow_loop *loop) {
  LLVMBasicBlockRef before = flow_preheader(loop) ? flow_preheader(loop) : flow_header(loop);
  return map_get(&unit->regions.innermost, terminator_of(before));
}

static void release_nest(struct nest *nest) {
  if (nest->flow)
    flow_free(nest->flow);
  EACH (call, nest->failures)
    LLVMDeleteInstruction(call);
  if (nest->body)
    LLVMDeleteFunction(nest->body);
}

static bool print_body(const struct nest *nest) {
  char *text = LLVMPrintValueToString(nest->body);
  puts(text);
  LLVMDisposeMessage(text);
  return true;
}

static bool analyse(struct nest *nest, const struct unit *unit, struct flow_loop *loop) {
  enum stage last = nest->options->last_stage;
  return outline(nest, unit->flow, loop) &&
         (last == STAGE_OUTLINE
              ? print_body(nest)
              : normalise(nest) && (last == STAGE_NORMALISE ? print_body(nest) : describe(nest)));
}

// Analyses a refused loop again, without some of what the build has added to it.
static bool would_accept(struct nest *nest, struct nest bare, const struct unit *unit,
                         struct flow_loop *loop) {
  bool accepted = analyse(&bare, unit, loop) || bare.wavefront;
  nest->refusal = bare.refusal;
  release_nest(&bare);
  return accepted;
}

static void find_true_cause(struct nest *nest, struct nest bare, const struct unit *unit,
                            struct flow_loop *loop) {
  bare.ignores_traps = true;
  if (nest->has_traps && would_accept(nest, bare, unit, loop)) {
    refuse(nest, "sanitizer", NULL,
           "a check of -fsanitize or -ftrapv cannot be made before the loop runs, as of an int "
           "that it updates; use an unsigned type, drop -ftrapv, or give the function "
           "__attribute__((no_sanitize(\"undefined\")))");
    return;
  }
  bare.ignores_counts = true;
  if (nest->has_counts && would_accept(nest, bare, unit, loop))
    refuse(nest, "coverage", NULL,
           "its coverage counts cannot be kept exact, as of the branch that finds a new maximum; "
           "use fmax or fmin, or give the function "
           "__attribute__((no_profile_instrument_function))");
}

static void accept(struct pipeline *pipeline, const struct unit *unit, struct flow_loop *loop,
                   struct nest *nest, bool quiet) {
  EACH (inner, unit->regions.regions)
    if (flow_contains(loop, block_of(inner->begin)))
      credit_regions(pipeline, inner, (struct finding){.has_nest = true});
  LLVMValueRef launcher =
      pipeline->options->last_stage >= STAGE_DESCRIBE ? emit_nest(nest, quiet) : NULL;
  block_list original = {0};
  for (int i = 0; i < flow_block_count(unit->flow); i++)
    if (flow_contains(loop, flow_block(unit->flow, i)))
      PUSH(&pipeline->arena, original, flow_block(unit->flow, i));
  if (launcher)
    PUSH(&pipeline->arena, pipeline->sites, {nest, launcher, original});
}

static bool has_parallel_loop(const struct nest *nest) {
  EACH (loop, nest->loops)
    if (loop->parallel)
      return true;
  return false;
}

static struct finding visit_scope(struct pipeline *pipeline, struct unit *unit,
                                  struct flow_loop *scope);

static struct finding visit_loop(struct pipeline *pipeline, struct unit *unit,
                                 struct flow_loop *loop) {
  const struct region *region = region_of(unit, loop);
  if (!region && !unit->is_copy)
    return visit_scope(pipeline, unit, loop);
  bool quiet = region && unit->is_copy;

  struct nest *nest = NEW(&pipeline->arena, struct nest);
  *nest = (struct nest){.arena = &pipeline->arena,
                        .options = pipeline->options,
                        .module = pipeline->module,
                        .builder = pipeline->builder,
                        .host = unit->function,
                        .host_name = unit->name,
                        .clauses = region_clauses_at(region, flow_location(loop)),
                        .location = flow_location(loop)};
  const struct nest fresh = *nest;
  struct finding finding = {.has_nest = depth_of_loop(&pipeline->depths, unit->function, loop) >
                                                DEEPEST_LOOPS
                                            ? refuse_depth(nest)
                                            : analyse(nest, unit, loop)};
  if (!finding.has_nest && !nest->wavefront)
    find_true_cause(nest, fresh, unit, loop);
  bool accepted = finding.has_nest || (nest->wavefront && !has_parallel_loop(nest));
  if (!accepted) {
    finding = visit_scope(pipeline, unit, loop);
    accepted = nest->wavefront && !finding.has_nest;
  }
  if (accepted) {
    accept(pipeline, unit, loop, nest, quiet);
    finding = (struct finding){.has_nest = true};
  } else {
    if (!quiet)
      bridge_diagnose(DIAGNOSE_MISSED, unit->function, nest->location, nest->refusal.name,
                      arena_print(&pipeline->arena, "this loop stays on the host: %s [%s]",
                                  nest->refusal.message, nest->refusal.name));
    add_finding(&finding, (struct finding){.refusal = nest->refusal});
  }
  release_nest(nest);
  credit_regions(pipeline, region, finding);
  return finding;
}

static struct finding visit_unit(struct pipeline *pipeline, struct unit *unit) {
  if (!unit->visited) {
    unit->visited = true;
    *unit->finding = visit_scope(pipeline, unit, NULL);
  }
  return *unit->finding;
}

static bool calls_this_file(LLVMValueRef instruction) {
  LLVMValueRef callee = ir_callee(instruction);
  return callee && !LLVMIsDeclaration(callee) && !bridge_is_interposable(callee);
}

// Whether a function has a loop or a call that only a caller's region would bring in.
static bool has_work_outside_regions(LLVMValueRef function, const struct unit *unit) {
  struct flow *flow = flow_analyse(function);
  bool found = false;
  for (int i = 0; i < flow_block_count(flow); i++) {
    struct flow_loop *loop = flow_loop_of(flow, flow_block(flow, i));
    found |= loop && !(unit && region_of(unit, loop));
    EACH_INSTRUCTION (instruction, flow_block(flow, i))
      found |=
          calls_this_file(instruction) && !(unit && map_get(&unit->regions.innermost, instruction));
  }
  flow_free(flow);
  return found;
}

static struct finding visit_call(struct pipeline *pipeline, LLVMValueRef call) {
  LLVMValueRef callee = ir_callee(call);
  if (pipeline->calls_entered == DEEPEST_CALLS) {
    const char *message =
        arena_print(&pipeline->arena, "its calls nest more than %d deep; put the pragma further in",
                    DEEPEST_CALLS);
    return (struct finding){.refusal = {"too-large", message, LLVMInstructionGetDebugLoc(call)}};
  }
  struct unit *original = map_get(&pipeline->originals, callee);
  struct unit *copy = map_get(&pipeline->copies, callee);
  LLVMValueRef clone = !copy && has_work_outside_regions(callee, original)
                           ? host_copy(&pipeline->arena, callee)
                           : NULL;
  if (clone) {
    copy = add_unit(pipeline, clone, ir_name(callee));
    copy->is_copy = true;
    map_put(&pipeline->arena, &pipeline->copies, callee, copy);
  }
  if (copy)
    PUSH(&pipeline->arena, pipeline->redirects, {call, copy});
  if (!copy && !original)
    return (struct finding){0};
  pipeline->calls_entered++;
  struct finding finding = visit_unit(pipeline, copy ? copy : original);
  pipeline->calls_entered--;
  return finding;
}

// The loops and the calls directly within a loop, or for null within the unit.
static struct finding visit_scope(struct pipeline *pipeline, struct unit *unit,
                                  struct flow_loop *scope) {
  struct finding sum = {0};
  for (int i = 0; i < flow_block_count(unit->flow); i++) {
    LLVMBasicBlockRef block = flow_block(unit->flow, i);
    struct flow_loop *loop = flow_loop_of(unit->flow, block);
    if (loop && loop != scope && flow_header(loop) == block && flow_parent(loop) == scope)
      add_finding(&sum, visit_loop(pipeline, unit, loop));
    if (loop != scope)
      continue;
    EACH_INSTRUCTION (call, block) {
      const struct region *region = map_get(&unit->regions.innermost, call);
      if (!calls_this_file(call) || (!region && !unit->is_copy))
        continue;
      struct finding finding = visit_call(pipeline, call);
      credit_regions(pipeline, region, finding);
      add_finding(&sum, finding);
    }
  }
  return sum;
}

static void warn_of_idle_regions(struct pipeline *pipeline, const struct unit *unit) {
  LLVMMetadataRef last = NULL;
  EACH (region, unit->regions.regions) {
    const struct finding *finding = map_get(&pipeline->findings, region);
    struct refusal refusal = finding->refusal;
    if (!refusal.name)
      refusal = (struct refusal){"no-loop",
                                 "it has no loop, and calls no function of this file that has one",
                                 LLVMInstructionGetDebugLoc(region->begin)};
    bool keeps_data = constant_of(operand(region->begin, MARKER_FLAGS)) & MARKER_HAS_DATA;
    if (finding->has_nest || keeps_data || (last && refusal.location == last))
      continue;
    last = refusal.location;
    bridge_diagnose(pipeline->options->strict ? DIAGNOSE_ERROR : DIAGNOSE_WARNING, unit->function,
                    refusal.location, refusal.name,
                    arena_print(&pipeline->arena, "this region is not accelerated: %s [%s]",
                                refusal.message, refusal.name));
  }
}

static void commit(struct pipeline *pipeline) {
  EACH (site, pipeline->sites) {
    site_insert(site.nest, site.launcher);
    EACH (block, site.original)
      EACH_INSTRUCTION (instruction, block)
        ir_set_tag(instruction, ORIGINAL_TAG, 1);
  }
  bool launches = pipeline->options->last_stage == STAGE_LAUNCH;
  EACH (redirect, pipeline->redirects)
    if (launches && redirect.copy->finding->has_nest)
      bridge_redirect_call(redirect.call, redirect.copy->function);
  EACH (unit, pipeline->units)
    flow_free(unit->flow);
  EACH (unit, pipeline->units)
    if (unit->is_copy && !LLVMGetFirstUse(unit->function))
      LLVMDeleteFunction(unit->function);
  directives_lower(&pipeline->arena, pipeline->module, pipeline->builder);
  if (launches)
    host_instrument(&pipeline->arena, pipeline->module, pipeline->builder);
  bool has_runtime = LLVMGetNamedGlobal(pipeline->module, STENCIL_PREFIX "pending");
  for (LLVMValueRef function = LLVMGetFirstFunction(pipeline->module); function;
       function = LLVMGetNextFunction(function)) {
    if (has_runtime && launches)
      verify_announce_regions(&pipeline->arena, pipeline->builder, function);
    region_remove_markers(&pipeline->arena, function);
  }
  for (LLVMValueRef function = LLVMGetFirstFunction(pipeline->module), next; function;
       function = next) {
    next = LLVMGetNextFunction(function);
    const char *name = ir_name(function);
    if (!LLVMGetFirstUse(function) && LLVMIsDeclaration(function) &&
        (!strncmp(name, MARKER_PREFIX, strlen(MARKER_PREFIX)) || !strcmp(name, MARKER_BEGIN) ||
         !strcmp(name, MARKER_END)))
      LLVMDeleteFunction(function);
  }
}

static void run(void *context) {
  struct pipeline *pipeline = context;
  crossings_settle(&pipeline->arena, pipeline->module, pipeline->options->plain);
  unwinding_prune(&pipeline->arena, pipeline->module);
  for (LLVMValueRef function = LLVMGetFirstFunction(pipeline->module); function;
       function = LLVMGetNextFunction(function))
    if (region_is_in(function))
      map_put(&pipeline->arena, &pipeline->originals, function,
              add_unit(pipeline, function, ir_name(function)));
  EACH (unit, pipeline->units)
    if (!unit->is_copy) {
      visit_unit(pipeline, unit);
      warn_of_idle_regions(pipeline, unit);
    }
  commit(pipeline);
  emit_runtime(pipeline->module);
}

bool pipeline_run(LLVMModuleRef module, const struct pipeline_options *options) {
  LLVMValueRef begin = LLVMGetNamedFunction(module, MARKER_BEGIN);
  if (!directives_prepare(module) && !begin)
    return false;
  if (begin)
    ir_add_attribute(begin, "noduplicate", 0);
  struct pipeline pipeline = {.module = module,
                              .options = options,
                              .depths = {.arena = &pipeline.arena},
                              .builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module))};
  stack_run_on_large(run, &pipeline);
  fflush(stdout);
  LLVMDisposeBuilder(pipeline.builder);
  arena_free(&pipeline.arena);
  return true;
}
