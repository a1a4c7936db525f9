// The stages in order, and nothing else.
#include "passes/pipeline.h"

#include "passes/emit/batch.h"
#include "passes/emit/emit.h"
#include "passes/emit/print.h"
#include "passes/emit/refused.h"
#include "passes/emit/runtime.h"
#include "passes/emit/site.h"
#include "passes/emit/variants.h"
#include "passes/emit/verify_calls.h"
#include "passes/host/deliveries.h"
#include "passes/host/directives.h"
#include "passes/host/host.h"
#include "passes/host/late_returns.h"
#include "passes/host/late_tests.h"
#include "passes/host/late_values.h"
#include "passes/host/tiny.h"
#include "passes/implied.h"
#include "passes/nest/validate.h"
#include "passes/normalise/crossings.h"
#include "passes/plan/partners.h"
#include "passes/plan/sequence.h"
#include "passes/plan/shortcuts.h"
#include "passes/search.h"
#include "passes/support/forecast.h"
#include "passes/support/marker.h"
#include "passes/support/stack.h"
#include "passes/survey.h"
#include "targets/arch/arch.h"
#include "targets/cpu/cpu.h"

#include <stdio.h>

enum { BATCH_NESTS = 16 };

// Of the nests of one function, only the last may return its result late.
static void let_results_come_late(struct search *search) {
  bool has_growing_cells = false;
  struct map returning = {0};
  EACH (found, search->found) {
    has_growing_cells |= deliveries_has_growing_cell(found.nest);
    if (found.nest->slots && found.nest->may_return_late)
      map_put(&search->arena, &returning, found.nest->host, found.nest);
  }
  late_tests_rewrite_loads(&search->arena, search->module, search->builder, has_growing_cells);
  EACH (found, search->found)
    if (map_get(&returning, found.nest->host) != found.nest)
      late_values_fetch(found.nest);
  EACH (found, search->found)
    if (map_get(&returning, found.nest->host) == found.nest) {
      late_returns_inline(found.nest);
      late_values_fetch(found.nest);
    }
}

static void plan_all(struct search *search) {
  bool copies = shortcuts_has_long_move(search->module);
  EACH (found, search->found)
    copies |= shortcuts_is_copy(found.nest);
  struct nest *sweep = NULL; // the last
  EACH (found, search->found) {
    found.nest->may_be_copied_back = copies;
    deliveries_find(found.nest);
    plan(found.nest);
    if (sweep)
      partners_plan(sweep, found.nest);
    sweep = found.nest->band > 1 ? found.nest : sweep;
  }
}

static void plan_sequences(struct search *search) {
  struct host_code code = {.callees = search_callees(search)};
  bool has_grids = false;
  EACH (found, search->found) {
    found.nest->plan->number = found_at;
    map_put(&search->arena, &code.nests, found.nest->host_header, found.nest);
    has_grids |= found.nest->grid > 1 && !found.nest->plan->why_no_gpu;
  }
  EACH (loop, search->on_host)
    if (has_grids)
      sequence_plan(loop, &code);
}

// A batch fills the cores, and only its kernels are in memory. Returns the parts of the runtime
// that its nests need.
static unsigned emit_batch(const struct search *search, struct batch *batch, int first) {
  enum stage last = search->options->last_stage;
  const struct found *found = search->found.items + first;
  int count = search->found.count - first < BATCH_NESTS ? search->found.count - first : BATCH_NESTS;
  struct kernels kernels[BATCH_NESTS] = {0};
  for (int i = 0; i < count && last >= STAGE_KERNELS; i++) {
    variants_build(found[i].nest, &kernels[i]);
    if (last == STAGE_LAUNCH)
      batch_add(batch, found[i].nest, &kernels[i]);
  }
  batch_compile(batch);
  unsigned parts = 0;
  for (int i = 0; i < count; i++) {
    struct nest *nest = found[i].nest;
    search_report(found[i].complaints);
    if (last == STAGE_LAUNCH) {
      emit(nest, &kernels[i], found[i].quiet);
      parts |= runtime_parts_of(nest);
    } else {
      print_stage(nest, &kernels[i]);
    }
    variants_free(&kernels[i]);
    if (!nest->plan || !nest->plan->sequence) // whose kernel needs the body
      search_release(nest);
  }
  return parts;
}

static void run_stages(void *context) {
  struct search *search = context;
  struct arena *arena = &search->arena;
  LLVMModuleRef module = search->module;
  enum stage last = search->options->last_stage;

  // The function that a loop ends up in may decide its bits, so that is settled first.
  crossings_settle(arena, module, search->options->plain);
  // No site is inserted before all are described: a host may be copied into a nest as its callee.
  search_describe_all(search);
  EACH (found, search->found)
    if (last >= STAGE_DESCRIBE)
      validate_description(found.nest);
  if (last >= STAGE_PLAN)
    plan_all(search);
  if (last == STAGE_LAUNCH)
    plan_sequences(search);

  unsigned parts = 0;
  struct batch batch = {.arena = arena};
  for (int first = 0; first < search->found.count; first += BATCH_NESTS)
    parts |= emit_batch(search, &batch, first);
  batch_free(&batch);
  EACH (found, search->found)
    if (found.nest->plan && found.nest->plan->sequence)
      search_release(found.nest);
  search_report(search->complaints);

  // The host code learns to wait for the sites and the directives, so those must be in place.
  EACH (found, search->found)
    site_insert(found.nest);
  search_settle_copies(search);
  if (last == STAGE_LAUNCH)
    let_results_come_late(search);
  search_free_idle_regions(search);
  directives_lower(arena, module, search->builder);
  parts |= runtime_choose_parts(arena, module, search->options);
  if (last == STAGE_LAUNCH) {
    host_instrument(arena, module, search->builder);
    verify_announce_regions(arena, module, search->builder);
    EACH (loop, search->refused)
      refused_emit(loop);
  }
  region_remove_markers(arena, module);
  tiny_add_twins(arena, module, search->builder);
  runtime_embed(arena, module, parts);
  cpu_restore_syntax(module);
}

static void choose_loops(void *context) {
  const struct search *search = context;
  if (search->options->surveys)
    survey_run(search->module, search->options);
  implied_add_regions(search->module, search->options);
}

bool pipeline_run(LLVMModuleRef module, const struct pipeline_options *options) {
  struct search search = {.module = module, .options = options};
  bool has_directives = directives_prepare(module);
  if (arch.splits_sums)
    forecast_tag_split_sums(module, options->plain);
  stack_run_on_large(choose_loops, &search);
  LLVMValueRef begin = LLVMGetNamedFunction(module, MARKER_BEGIN);
  if (!has_directives && !begin)
    return false;
  if (begin)
    ir_add_attribute(begin, "noduplicate", 0);
  search.builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  stack_run_on_large(run_stages, &search);
  fflush(stdout);
  LLVMDisposeBuilder(search.builder);
  arena_free(&search.arena);
  return true;
}

bool pipeline_choose_host(const char *triple) {
  const struct arch *host = arch_find(triple);
  if (!host || !runtime_exists_for(host))
    return false;
  arch = *host;
  return true;
}

const char *pipeline_host_name(void) {
  return arch.name;
}

const char *pipeline_level_name(enum stencil_cpu_level level) {
  return arch.levels[level].name;
}
