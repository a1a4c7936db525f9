// Tries each loop of a region from the outermost in. It is outlined, so that a refusal leaves no
// trace; normalised before any optimisation, which would turn loads into carried values; and
// described. A loop that is refused hands over to the loops and the calls inside it.
#include "passes/search.h"

#include "passes/describe/describe.h"
#include "passes/describe/foresight.h"
#include "passes/describe/interchange.h"
#include "passes/host/host.h"
#include "passes/host/idle.h"
#include "passes/host/other_files.h"
#include "passes/nest/validate.h"
#include "passes/normalise/choosers.h"
#include "passes/normalise/depth.h"
#include "passes/normalise/normalise.h"
#include "passes/normalise/outline.h"
#include "passes/normalise/unwinding.h"
#include "passes/support/branches.h"
#include "passes/support/enclose.h"
#include "passes/support/marker.h"
#include "passes/support/unroll.h"

enum {
  DEEPEST_LOOPS = 32,   // as written; unrolling may bring a nest within STENCIL_MAX_DEPTH
  DEEPEST_STEPS = 2,    // loops around a call into another file that is taken to sweep
  TINY_WORK = 500,      // in instructions
  DEEPEST_CALLS = 10000 // between a region and its loops
};

// A function whose loops are looked at: one with a region, or a copy of one that a region calls.
// The copy is what the region calls from then on, so the function's other callers are not affected.
struct unit {
  LLVMValueRef function;
  LLVMValueRef saved; // as in idle.h, or null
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

struct redirect {
  LLVMValueRef call;
  const struct region *region; // or null
  struct unit *copy;
};

struct searcher {
  struct arena *arena;
  struct search *search;
  LIST(struct unit *) units;
  struct map originals, copies; // units, by the user's function
  struct map findings;          // by region
  struct depths depths;
  int calls_entered, loops_refused, sums_refused; // around what is being visited
  bool frees_idle_regions;
  bool is_implied; // no pragma in the source has led to what is being visited
  LIST(struct redirect) redirects;
};

static struct unit *add_unit(struct searcher *searcher, LLVMValueRef function, const char *name) {
  choosers_inline(searcher->arena, function);
  // A variable that changes after setjmp must stay in memory, as it would without the plugin.
  if (!bridge_calls_setjmp(function))
    bridge_run_passes(function, "sroa<modify-cfg>");
  branches_thread_cleanups(function);
  // Clang would keep these branches. The comparison of a select may trap where a branch's does not.
  bridge_run_passes(function, ir_has_attribute(function, "optnone")
                                  ? "simplifycfg<no-speculate-blocks>,loop-simplify,lcssa"
                                  : "simplifycfg,loop-simplify,lcssa");
  struct unit *unit = NEW(searcher->arena, struct unit);
  *unit = (struct unit){.function = function,
                        .name = name,
                        .flow = flow_analyse(function),
                        .finding = NEW(searcher->arena, struct finding)};
  unit->regions = region_find_all(searcher->arena, unit->flow);
  EACH (region, unit->regions.regions)
    map_put(searcher->arena, &searcher->findings, region, NEW(searcher->arena, struct finding));
  PUSH(searcher->arena, searcher->units, unit);
  return unit;
}

// An inner loop may well be sequential by nature; then the obstacle of the loop around it says
// more.
static bool is_about_order(struct refusal refusal) {
  return strstr("dependence carried-value uncounted early-exit too-large inner-clauses layers",
                refusal.name);
}

static void add_finding(struct finding *sum, struct finding part) {
  sum->has_nest |= part.has_nest;
  if (!sum->refusal.name ||
      (part.refusal.name && is_about_order(sum->refusal) && !is_about_order(part.refusal)))
    sum->refusal = part.refusal;
}

static void credit_regions(struct searcher *searcher, const struct region *region,
                           struct finding finding) {
  for (; region; region = region->parent)
    add_finding(map_get(&searcher->findings, region), finding);
}

static const struct region *region_of(const struct unit *unit, struct flow_loop *loop) {
  LLVMBasicBlockRef before = flow_preheader(loop) ? flow_preheader(loop) : flow_header(loop);
  return map_get(&unit->regions.innermost, terminator_of(before));
}

void search_release(struct nest *nest) {
  if (nest->flow)
    flow_free(nest->flow);
  EACH (call, nest->failures)
    LLVMDeleteInstruction(call);
  if (nest->body)
    LLVMDeleteFunction(nest->body);
}

static bool analyse(struct nest *nest, const struct unit *unit, struct flow_loop *loop) {
  enum stage last = nest->options->last_stage;
  return outline(nest, unit->flow, loop) && validate_outlined(nest) &&
         (last < STAGE_NORMALISE || (normalise(nest) && validate_normalised(nest))) &&
         (last < STAGE_DESCRIBE || describe(nest));
}

// Replaces a refused nest with one whose loops are interchanged, if that is accepted. It is
// reported under its parallel loop.
static bool interchange(struct nest *nest, struct nest fresh, const struct unit *unit,
                        struct flow_loop *loop) {
  if (!interchange_may_help(nest))
    return false;
  struct nest refused = *nest;
  *nest = fresh;
  bool accepted = outline(nest, unit->flow, loop) && normalise(nest);
  if (accepted)
    interchange_loops(nest);
  accepted = accepted && validate_normalised(nest) && describe(nest) && nest->band == 1 &&
             !nest->private_count;
  if (accepted && flow_location(refused.loops.items[1]->flow))
    nest->location = flow_location(refused.loops.items[1]->flow);
  search_release(accepted ? &refused : nest);
  if (!accepted)
    *nest = refused;
  return accepted;
}

// Analyses a refused loop again, without some of what the build has added to it.
static bool would_accept(struct nest *nest, struct nest bare, const struct unit *unit,
                         struct flow_loop *loop) {
  bool accepted = analyse(&bare, unit, loop) || bare.wavefront;
  nest->refusal = bare.refusal;
  search_release(&bare);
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

static void accept(struct searcher *searcher, const struct unit *unit, struct flow_loop *loop,
                   struct nest *nest, bool quiet) {
  EACH (inner, unit->regions.regions)
    if (flow_contains(loop, block_of(inner->begin)))
      credit_regions(searcher, inner, (struct finding){.has_nest = true});
  for (int i = 0; i < flow_block_count(unit->flow); i++)
    if (flow_contains(loop, flow_block(unit->flow, i)))
      PUSH(searcher->arena, nest->host_blocks, flow_block(unit->flow, i));
  struct search *search = searcher->search;
  PUSH(searcher->arena, search->found, {nest, quiet, search->complaints});
  search->complaints = (complaint_list){0};
}

static void complain(struct searcher *searcher, enum diagnostic_kind kind, const struct unit *unit,
                     const char *what, struct refusal refusal) {
  refusal.message =
      arena_print(searcher->arena, "%s: %s [%s]", what, refusal.message, refusal.name);
  PUSH(searcher->arena, searcher->search->complaints, {kind, unit->function, refusal});
}

static bool advises_clause(struct refusal refusal) {
  return refusal.name && strstr("floating-reduction scatter", refusal.name);
}

// What a clause names may be declared, or may change, between the region's pragma and the loop.
static void say_where_clause_goes(struct nest *nest, const struct region *region) {
  if (advises_clause(nest->refusal) && !region_starts_with(region, nest->location))
    APPEND(nest->arena, nest->refusal.message, ", in a new '#pragma stencil' before line %u",
           location_line(nest->location));
}

// A clause for the outer loop cures the inner one too, and gains more.
static void prefer_outer_clause(struct searcher *searcher, const struct region *region,
                                struct finding *finding, struct refusal outer) {
  struct refusal inner = finding->refusal;
  if (!advises_clause(outer) || !inner.name || strcmp(inner.name, "floating-reduction") != 0)
    return;
  finding->refusal = outer;
  for (; region; region = region->parent) {
    struct finding *own = map_get(&searcher->findings, region);
    if (own->refusal.message == inner.message)
      own->refusal = outer;
  }
}

// Such a loop, as over the three parts of a vector, is no nest within a refused one: it could not
// repay a launch, and it would hide that nothing else is accelerated.
static bool is_tiny(const struct nest *nest) {
  const struct loop *loop = nest->loops.count == 1 ? nest_root(nest) : NULL;
  return loop && is_small_constant(loop->count) && constant_of(loop->count) <= SHORT_ARRAY &&
         loop->cost * constant_of(loop->count) <= TINY_WORK;
}

static bool has_parallel_loop(const struct nest *nest) {
  EACH (loop, nest->loops)
    if (loop->parallel)
      return true;
  return false;
}

static struct finding visit_scope(struct searcher *searcher, struct unit *unit,
                                  struct flow_loop *scope);

static struct finding visit_loop(struct searcher *searcher, struct unit *unit,
                                 struct flow_loop *loop) {
  const struct region *region = region_of(unit, loop);
  if (!region && !unit->is_copy)
    return visit_scope(searcher, unit, loop);
  bool quiet = region && unit->is_copy;

  struct nest *nest = NEW(searcher->arena, struct nest);
  *nest = (struct nest){.arena = searcher->arena,
                        .options = searcher->search->options,
                        .module = searcher->search->module,
                        .builder = searcher->search->builder,
                        .host = unit->function,
                        .host_name = unit->name,
                        .host_header = flow_header(loop),
                        .clauses = region_clauses_at(region, flow_location(loop)),
                        .location = flow_location(loop),
                        .repeats = searcher->loops_refused,
                        .needs_clauses = searcher->sums_refused};
  const struct nest fresh = *nest;
  struct finding finding = {
      .has_nest = depth_of_loop(&searcher->depths, unit->function, loop) > DEEPEST_LOOPS
                      ? refuse_depth(nest)
                      : analyse(nest, unit, loop) || interchange(nest, fresh, unit, loop)};
  if (finding.has_nest && searcher->loops_refused && is_tiny(nest) &&
      !region_starts_with(region, nest->location)) {
    search_release(nest);
    return (struct finding){0};
  }
  if (!finding.has_nest && !nest->wavefront)
    find_true_cause(nest, fresh, unit, loop);
  bool accepted = finding.has_nest || (nest->wavefront && !has_parallel_loop(nest));
  int listed = searcher->search->refused.count;
  if (!accepted) {
    bool is_for_sum = nest->refusal.name && !strcmp(nest->refusal.name, "floating-reduction");
    searcher->loops_refused++;
    searcher->sums_refused += is_for_sum;
    finding = visit_scope(searcher, unit, loop);
    searcher->sums_refused -= is_for_sum;
    searcher->loops_refused--;
    accepted = nest->wavefront && !finding.has_nest;
  }
  if (accepted || !finding.has_nest) // this loop stands for those within it
    searcher->search->refused.count = listed;
  if (accepted) {
    struct refusal doubt = foresight_warning(nest);
    if (doubt.name && !quiet)
      complain(searcher, searcher->is_implied ? DIAGNOSE_MISSED : DIAGNOSE_WARNING, unit,
               "this nest may not be accelerated", doubt);
    accept(searcher, unit, loop, nest, quiet);
    finding = (struct finding){.has_nest = true};
  } else {
    say_where_clause_goes(nest, region);
    prefer_outer_clause(searcher, region, &finding, nest->refusal);
    if (!quiet)
      complain(searcher, DIAGNOSE_MISSED, unit, "this loop stays on the host",
               (struct refusal){nest->refusal.name, nest->refusal.message, nest->location});
    add_finding(&finding, (struct finding){.refusal = nest->refusal});
    search_release(nest);
    nest->refusal = finding.has_nest ? nest->refusal : finding.refusal;
    PUSH(searcher->arena, searcher->search->on_host, nest);
    bool is_asked_for = !searcher->is_implied || searcher->search->options->name_count;
    if (!finding.has_nest && !quiet && is_asked_for)
      PUSH(searcher->arena, searcher->search->refused, nest);
  }
  credit_regions(searcher, region, finding);
  return finding;
}

static struct finding visit_unit(struct searcher *searcher, struct unit *unit) {
  if (!unit->visited) {
    unit->visited = true;
    *unit->finding = visit_scope(searcher, unit, NULL);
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
      found |= (calls_this_file(instruction) || other_files_is_call(instruction)) &&
               !(unit && map_get(&unit->regions.innermost, instruction));
  }
  flow_free(flow);
  return found;
}

static struct finding visit_call(struct searcher *searcher, LLVMValueRef call,
                                 const struct region *region) {
  LLVMValueRef callee = ir_callee(call);
  if (searcher->calls_entered == DEEPEST_CALLS) {
    const char *message =
        arena_print(searcher->arena, "its calls nest more than %d deep; put the pragma further in",
                    DEEPEST_CALLS);
    return (struct finding){.refusal = {"too-large", message, LLVMInstructionGetDebugLoc(call)}};
  }
  struct unit *original = map_get(&searcher->originals, callee);
  struct unit *copy = map_get(&searcher->copies, callee);
  LLVMValueRef clone = !copy && has_work_outside_regions(callee, original)
                           ? host_copy(searcher->arena, callee)
                           : NULL;
  if (clone) {
    copy = add_unit(searcher, clone, ir_name(callee));
    copy->is_copy = true;
    map_put(searcher->arena, &searcher->copies, callee, copy);
  }
  if (copy)
    PUSH(searcher->arena, searcher->redirects, {call, region, copy});
  if (!copy && !original)
    return (struct finding){0};
  searcher->calls_entered++;
  struct finding finding = visit_unit(searcher, copy ? copy : original);
  searcher->calls_entered--;
  return finding;
}

// Only the link shows whether it has a nest, so this guesses.
static struct finding visit_foreign_call(const struct searcher *searcher, const struct unit *unit,
                                         struct flow_loop *loop, LLVMValueRef call) {
  if (loop && !unit->is_copy && !region_of(unit, loop))
    loop = NULL;
  if (!other_files_is_call(call) || searcher->loops_refused > DEEPEST_STEPS ||
      !other_files_may_sweep(unit->flow, loop, searcher->loops_refused == 1, call))
    return (struct finding){0};
  ir_set_string_attribute(ir_callee(call), SWEEPS_MARK, "");
  return (struct finding){.has_nest = true};
}

static bool is_implied(const struct region *region, bool otherwise) {
  return region ? ir_tag(region->begin, IMPLIED_TAG) >= 0 : otherwise;
}

// The loops and the calls directly within a loop, or for null within the unit.
static struct finding visit_scope(struct searcher *searcher, struct unit *unit,
                                  struct flow_loop *scope) {
  struct finding sum = {0};
  bool was_implied = searcher->is_implied;
  for (int i = 0; i < flow_block_count(unit->flow); i++) {
    LLVMBasicBlockRef block = flow_block(unit->flow, i);
    struct flow_loop *loop = flow_loop_of(unit->flow, block);
    if (loop && loop != scope && flow_header(loop) == block && flow_parent(loop) == scope) {
      searcher->is_implied = is_implied(region_of(unit, loop), was_implied);
      add_finding(&sum, visit_loop(searcher, unit, loop));
    }
    if (loop != scope)
      continue;
    EACH_INSTRUCTION (call, block) {
      const struct region *region = map_get(&unit->regions.innermost, call);
      if (!ir_callee(call) || (!region && !unit->is_copy) || searcher->search->skips_calls)
        continue;
      searcher->is_implied = is_implied(region, was_implied);
      struct finding finding = calls_this_file(call)
                                   ? visit_call(searcher, call, region)
                                   : visit_foreign_call(searcher, unit, scope, call);
      credit_regions(searcher, region, finding);
      add_finding(&sum, finding);
    }
  }
  searcher->is_implied = was_implied;
  return sum;
}

static void warn_of_idle_regions(struct searcher *searcher, const struct unit *unit) {
  LLVMMetadataRef last = NULL;
  EACH (region, unit->regions.regions) {
    const struct finding *finding = map_get(&searcher->findings, region);
    struct refusal refusal = finding->refusal;
    if (!refusal.name)
      refusal = (struct refusal){"no-loop",
                                 "it has no loop, and calls no function of this file that has one",
                                 LLVMInstructionGetDebugLoc(region->begin)};
    bool keeps_data = constant_of(operand(region->begin, MARKER_FLAGS)) & MARKER_HAS_DATA;
    if (finding->has_nest || keeps_data || is_implied(region, false) ||
        (last && refusal.location == last))
      continue;
    last = refusal.location;
    complain(searcher, searcher->search->options->strict ? DIAGNOSE_ERROR : DIAGNOSE_WARNING, unit,
             "this region is not accelerated", refusal);
  }
}

void search_describe_all(struct search *search) {
  struct searcher *searcher = search->searcher = NEW(&search->arena, struct searcher);
  *searcher = (struct searcher){
      .arena = &search->arena, .search = search, .depths = {.arena = &search->arena}};
  value_list functions = {0}, saved = {0};
  for (LLVMValueRef function = LLVMGetFirstFunction(search->module); function;
       function = LLVMGetNextFunction(function))
    if (region_is_in(function))
      PUSH(searcher->arena, functions, function);
  searcher->frees_idle_regions =
      search->options->last_stage == STAGE_LAUNCH && idle_is_allowed(search->module);
  EACH (function, functions)
    PUSH(searcher->arena, saved,
         searcher->frees_idle_regions ? idle_save(searcher->arena, function) : NULL);
  unwinding_prune(searcher->arena, search->module);
  EACH (function, functions) {
    struct unit *unit = add_unit(searcher, function, ir_name(function));
    unit->saved = saved.items[function_at];
    map_put(searcher->arena, &searcher->originals, function, unit);
  }
  EACH (unit, searcher->units)
    if (!unit->is_copy) {
      visit_unit(searcher, unit);
      warn_of_idle_regions(searcher, unit);
    }
  EACH (unit, searcher->units)
    flow_free(unit->flow);
}

bool search_has_nest(const struct search *search, LLVMValueRef function) {
  return ((const struct unit *)map_get(&search->searcher->originals, function))->finding->has_nest;
}

struct map search_callees(struct search *search) {
  struct map callees = {0};
  EACH (redirect, search->searcher->redirects)
    map_put(&search->arena, &callees, redirect.call, redirect.copy->function);
  return callees;
}

void search_report(complaint_list complaints) {
  EACH (complaint, complaints)
    bridge_diagnose(complaint.kind, complaint.function, complaint.refusal.location,
                    complaint.refusal.name, complaint.refusal.message);
}

void search_settle_copies(const struct search *search) {
  EACH (redirect, search->searcher->redirects)
    if (search->options->last_stage == STAGE_LAUNCH && redirect.copy->finding->has_nest) {
      bridge_redirect_call(redirect.call, redirect.copy->function);
      // The search of a recursive call had not yet found that.
      credit_regions(search->searcher, redirect.region, *redirect.copy->finding);
    }
  EACH (unit, search->searcher->units)
    if (unit->is_copy && !LLVMGetFirstUse(unit->function))
      LLVMDeleteFunction(unit->function);
}

static bool is_idle(const struct searcher *searcher, const struct region *region) {
  while (region->parent)
    region = region->parent;
  return !((const struct finding *)map_get(&searcher->findings, region))->has_nest;
}

void search_free_idle_regions(const struct search *search) {
  struct searcher *searcher = search->searcher;
  bool any = false;
  EACH (unit, searcher->units) {
    if (unit->is_copy || !searcher->frees_idle_regions)
      continue;
    int idle = 0;
    EACH (region, unit->regions.regions)
      if (is_idle(searcher, region)) {
        region_remove(searcher->arena, region->begin);
        idle++;
      }
    any |= idle;
    if (unit->saved && idle == unit->regions.regions.count)
      idle_restore(searcher->arena, unit->function, unit->saved);
    else if (unit->saved)
      LLVMDeleteFunction(unit->saved);
  }
  if (any)
    idle_announce(search->module, search->builder);
}
