// A region slows its host code down, so it should be no larger than what gains: a nest, or a time
// loop, which repeats sweeps over the same arrays and does little else. A sweep is a nest that is
// worth its kernels, a call that leads to one, or a call into another file that looks like that.
//
// Even a site that never launches costs a dozen instructions. That shows on a loop of a few steps,
// and only the code around a single loop can tell that it is one of those.
#include "passes/placement.h"

#include "passes/host/other_files.h"
#include "passes/support/call_graph.h"
#include "passes/support/enclose.h"
#include "passes/support/hotness.h"

// In instructions outside nests, those of callees included.
enum {
  MOST_IN_TIME_LOOP = 2000,
  MOST_AROUND_PLACES = 150, // in a function that becomes one region
  MOST_IN_BARE_LOOP = 16,   // which does nothing but count
  TOO_MANY = 1 << 20
};

enum { DEEP = 2 }; // loops around a short one, other than time loops, here or in callers

// What running some code comes to.
struct load {
  int host_code;
  bool has_nest;     // that is worth its kernels
  bool has_grid;     // one of those has several loops
  LLVMValueRef step; // a function of another file that is taken to have one
};

struct call {
  LLVMValueRef callee;
  int depth; // of the loops around it, other than time loops
};

struct record {
  struct placement placement;
  struct load load;
  LIST(struct call) calls;
  int depth;              // the most around any way to it
  const char *why_barred; // it or a caller; or null
};

struct placer {
  struct arena *arena;
  struct map nests;      // by their headers in the host
  struct map refused;    // the same
  struct map records;    // by function
  struct map time_loops; // by header
  struct flow *flow;     // of the function at hand
  struct region_map regions;
  LLVMBasicBlockRef last; // the one that returns, or null
};

static void add_host_code(struct load *sum, int instructions) {
  sum->host_code += instructions;
  sum->host_code = sum->host_code < TOO_MANY ? sum->host_code : TOO_MANY;
}

// Only a nest of several loops is taken to be a sweep even if it is under a test.
static void add_part(struct load *sum, struct load part, bool always_runs) {
  add_host_code(sum, part.host_code);
  sum->has_grid |= part.has_grid;
  sum->has_nest |= part.has_grid || (always_runs && part.has_nest);
  sum->step = sum->step || !always_runs ? sum->step : part.step;
}

// In each iteration of a loop, or for null in each call of the function.
static bool always_runs(const struct placer *placer, struct flow_loop *scope,
                        LLVMBasicBlockRef block) {
  LLVMBasicBlockRef last = scope ? flow_latch(scope) : placer->last;
  return last && flow_dominates(placer->flow, block, last);
}

// As in `if (t % 2) step(a, b); else step(b, a);`
static bool alternates(const struct placer *placer, LLVMValueRef call) {
  LLVMBasicBlockRef fork = flow_dominator(placer->flow, block_of(call));
  LLVMValueRef branch = fork ? terminator_of(fork) : call;
  for (unsigned side = 0; is_conditional_branch(branch) && side < 2; side++)
    if (LLVMGetSuccessor(branch, side) == block_of(call))
      EACH_INSTRUCTION (other, LLVMGetSuccessor(branch, !side))
        if (ir_callee(other) && ir_callee(other) == ir_callee(call))
          return true;
  return false;
}

// One that returns an integer or a pointer more often works on one item.
static bool may_be_step(LLVMValueRef function) {
  LLVMTypeKind result = LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
  return result == LLVMVoidTypeKind || result == LLVMFloatTypeKind || result == LLVMDoubleTypeKind;
}

static struct load weigh_call(const struct placer *placer, struct flow_loop *loop,
                              LLVMValueRef call) {
  LLVMValueRef callee = ir_callee(call);
  if (LLVMIsDeclaration(callee)) {
    bool is_step = other_files_is_call(call) && may_be_step(callee) &&
                   !(loop && flow_parent(loop)) &&
                   other_files_may_sweep(placer->flow, loop, true, call);
    return (struct load){.step = is_step ? callee : NULL};
  }
  const struct record *own = map_get(&placer->records, callee);
  if (!own) // it is recursive
    return (struct load){.host_code = TOO_MANY};
  return other_files_passes_part(loop, call) ? (struct load){.host_code = own->load.host_code}
                                             : own->load;
}

static void add_instruction(const struct placer *placer, struct load *sum, struct flow_loop *loop,
                            LLVMValueRef instruction) {
  add_host_code(sum, !LLVMIsAAllocaInst(instruction) && !ir_calls(instruction, "llvm.lifetime"));
  if (ir_callee(instruction))
    add_part(sum, weigh_call(placer, loop, instruction),
             always_runs(placer, loop, block_of(instruction)) || alternates(placer, instruction));
}

static struct nest *nest_at(const struct placer *placer, struct flow_loop *loop) {
  return map_get(&placer->nests, flow_header(loop));
}

static enum worth worth_at(const struct placer *placer, struct flow_loop *loop) {
  struct nest *nest = nest_at(placer, loop);
  return nest ? worth_of(nest, flow_most_trips(placer->flow, loop)) : WORTH_KERNELS;
}

// C++ makes loops of its own for arrays of objects. Like those of `goto`, they have no loop id.
static bool is_written(struct flow_loop *loop) {
  LLVMBasicBlockRef latch = flow_latch(loop);
  bool is_cxx = !strncmp(ir_name(LLVMGetBasicBlockParent(flow_header(loop))), "_Z", strlen("_Z"));
  return flow_location(loop) &&
         (!is_cxx || !latch || ir_metadata(terminator_of(latch), "llvm.loop"));
}

// The scout's own region is the outermost.
static bool has_pragma(const struct placer *placer, struct flow_loop *loop) {
  const struct region *region =
      map_get(&placer->regions.innermost, terminator_of(flow_header(loop)));
  return region && region->parent;
}

// The loop that starts at a block, if it lies directly within `scope`; or null.
static struct flow_loop *child_at(const struct placer *placer, struct flow_loop *scope,
                                  LLVMBasicBlockRef block) {
  struct flow_loop *loop = flow_loop_of(placer->flow, block);
  return loop && flow_header(loop) == block && flow_parent(loop) == scope ? loop : NULL;
}

static struct place place_before(struct flow_loop *loop) {
  struct place place = {.location = flow_location(loop)};
  for (struct flow_loop *outer = loop; (outer = flow_parent(outer)); place.depth++)
    place.rank += location_line(flow_location(outer)) == location_line(place.location) &&
                  location_column(flow_location(outer)) == location_column(place.location);
  return place;
}

static bool writes(const struct nest *nest) {
  EACH (array, nest->arrays)
    if (array->is_written)
      return true;
  return false;
}

static bool advances_with(const struct nest *nest, struct flow_loop *loop,
                          struct flow_loop *scope) {
  EACH (block, nest->host_blocks)
    EACH_INSTRUCTION (access, block)
      if (is_access(access) && other_files_advances(scope, ir_address(access)) &&
          other_files_advances(loop, ir_address(access)))
        return true;
  return false;
}

// A single loop under a test is most often a case of a decoder. One that moves on through the data
// with a loop that has work of its own is over channels or coordinates.
static bool may_be_long(const struct placer *placer, struct flow_loop *scope, int scope_code,
                        struct flow_loop *loop) {
  const struct nest *nest = nest_at(placer, loop);
  if (!nest || nest->loops.count > 1)
    return true;
  return always_runs(placer, scope, flow_header(loop)) &&
         (scope_code <= MOST_IN_BARE_LOOP || !advances_with(nest, loop, scope));
}

// Of what is directly within a loop, or for null within the function.
static struct load weigh_own_code(const struct placer *placer, struct flow_loop *scope) {
  struct load sum = {0};
  for (int i = 0; i < flow_block_count(placer->flow); i++)
    if (flow_loop_of(placer->flow, flow_block(placer->flow, i)) == scope)
      EACH_INSTRUCTION (instruction, flow_block(placer->flow, i))
        add_instruction(placer, &sum, scope, instruction);
  return sum;
}

// Adds the places at or within a loop.
static struct load place_loop(struct placer *placer, struct flow_loop *loop,
                              struct verdict *verdict) {
  place_list *places = &verdict->places;
  struct place place = place_before(loop);
  bool is_free = is_written(loop) && !has_pragma(placer, loop);
  struct nest *nest = nest_at(placer, loop);
  if (nest) {
    place.nest = nest;
    place.is_flat = nest->loops.count == 1;
    bool gains = worth_at(placer, loop) == WORTH_KERNELS;
    bool is_dot_product = place.is_flat && !writes(nest); // or the like, which is no time step
    place.depth += is_dot_product;
    if (gains && is_free)
      PUSH(placer->arena, *places, place);
    return (struct load){.has_nest = gains && !is_dot_product, .has_grid = gains && !place.is_flat};
  }
  int before = places->count;
  struct load sum = weigh_own_code(placer, loop);
  int own_code = sum.host_code;
  for (int i = 0; i < flow_block_count(placer->flow); i++) {
    struct flow_loop *child = child_at(placer, loop, flow_block(placer->flow, i));
    if (!child)
      continue;
    verdict->has_inner_loop = true;
    if (!may_be_long(placer, loop, own_code, child)) {
      if (worth_at(placer, child) == WORTH_KERNELS)
        verdict->doubted = flow_location(child);
      continue;
    }
    add_part(&sum, place_loop(placer, child, verdict),
             always_runs(placer, loop, flow_header(child)));
  }
  if (!is_free || sum.host_code > MOST_IN_TIME_LOOP || !(sum.has_nest || sum.step))
    return (struct load){.host_code = sum.host_code};
  places->count = before;
  map_put(placer->arena, &placer->time_loops, flow_header(loop), loop);
  place.is_flat = !sum.has_grid;
  place.step = sum.has_nest ? NULL : sum.step;
  PUSH(placer->arena, *places, place);
  return sum;
}

static struct verdict start_verdict(const struct placer *placer, struct flow_loop *loop) {
  const struct nest *refused = map_get(&placer->refused, flow_header(loop));
  return (struct verdict){.location = flow_location(loop),
                          .hotness = hotness_of_loop(placer->flow, loop),
                          .worth = worth_at(placer, loop),
                          .refusal = refused ? refused->refusal : (struct refusal){0}};
}

// Returns its load.
static struct load place_function(struct placer *placer, struct placement *placement) {
  struct load sum = weigh_own_code(placer, NULL);
  bool may_be_whole = sum.host_code <= MOST_AROUND_PLACES && !sum.has_nest;
  for (int i = 0; i < flow_block_count(placer->flow); i++) {
    struct flow_loop *loop = child_at(placer, NULL, flow_block(placer->flow, i));
    if (!loop)
      continue;
    struct verdict verdict = start_verdict(placer, loop);
    struct load part = place_loop(placer, loop, &verdict);
    part.step = NULL; // a time loop is no step of another
    add_part(&sum, part, always_runs(placer, NULL, flow_header(loop)));
    bool is_place = verdict.places.count && verdict.places.items->location == verdict.location;
    placement->is_whole |= is_place;
    may_be_whole &= is_place || verdict.worth == WORTH_ONLY_COPIES;
    if (is_written(loop) && !has_pragma(placer, loop))
      PUSH(placer->arena, placement->verdicts, verdict);
  }
  placement->is_whole &= may_be_whole;
  return sum;
}

static void list_calls(const struct placer *placer, struct record *record) {
  EACH_BLOCK (block, record->placement.function) {
    int depth = 0;
    for (struct flow_loop *loop = flow_loop_of(placer->flow, block); loop; loop = flow_parent(loop))
      depth += !map_get(&placer->time_loops, flow_header(loop));
    EACH_INSTRUCTION (call, block)
      if (ir_callee(call) && !LLVMIsDeclaration(ir_callee(call)))
        PUSH(placer->arena, record->calls, {ir_callee(call), depth});
  }
}

static struct record *make_record(struct placer *placer, LLVMValueRef function) {
  struct record *record = NEW(placer->arena, struct record);
  record->placement.function = function;
  placer->flow = flow_analyse(function);
  placer->regions = region_find_all(placer->arena, placer->flow);
  placer->last = NULL;
  EACH_BLOCK (block, function)
    if (opcode_of(terminator_of(block)) == LLVMRet)
      placer->last = block;
  record->load = place_function(placer, &record->placement);
  list_calls(placer, record);
  flow_free(placer->flow);
  map_put(placer->arena, &placer->records, function, record);
  return record;
}

// Beside a computation of several loops that stays on the host, a single loop has little to give.
static bool is_overshadowed(const struct placement *placement, struct place place) {
  EACH (verdict, placement->verdicts)
    if (place.nest && verdict.has_inner_loop && !verdict.places.count && verdict.refusal.name &&
        strcmp(verdict.refusal.name, "call") != 0)
      return strcmp(ir_name(placement->function), "main") != 0;
  return false;
}

static void drop_short_loops(struct record *record) {
  struct placement *placement = &record->placement;
  for (int i = 0; i < placement->verdicts.count; i++) {
    struct verdict *verdict = &placement->verdicts.items[i];
    int kept = 0;
    EACH (place, verdict->places)
      if (!place.is_flat ||
          (record->depth + place.depth < DEEP && !is_overshadowed(placement, place)))
        verdict->places.items[kept++] = place;
      else if (place.location != verdict->location)
        verdict->doubted = place.location;
    if (kept < verdict->places.count) {
      placement->is_whole = false;
      verdict->worth = WORTH_SEEMS_SHORT;
    }
    verdict->places.count = kept;
  }
}

// The runtime calls the C library, and so cannot be called by that, nor in the middle of it.
static const char *why_beneath_runtime(LLVMValueRef function) {
  if (LLVMGetLinkage(function) != LLVMInternalLinkage && bridge_is_library_function(function))
    return "it is part of a function of the C or C++ library, which the runtime itself may call";
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  unsigned parameters = LLVMCountParams(function);
  if ((parameters != 1 && parameters != 3) || !is_integer(LLVMGetParam(function, 0)))
    return NULL;
  bool sets_handlers = LLVMGetNamedFunction(module, "sigaction") ||
                       LLVMGetNamedFunction(module, "signal") ||
                       LLVMGetNamedFunction(module, "__sysv_signal");
  EACH_USER (user, function)
    if (sets_handlers && ir_callee(user) != function)
      return "it may run in a signal handler";
  return NULL;
}

static void bar(struct placement *placement, const char *why) {
  placement->is_whole = false;
  EACH (verdict, placement->verdicts)
    placement->verdicts.items[verdict_at] = (struct verdict){
        .location = verdict.location, .hotness = verdict.hotness, .refusal = {.message = why}};
}

// Once its callers are settled.
static void settle(const struct placer *placer, struct record *record, bool is_recursive) {
  if (is_recursive)
    record->depth = DEEP;
  if (!record->why_barred)
    record->why_barred = why_beneath_runtime(record->placement.function);
  EACH (call, record->calls) {
    struct record *callee = map_get(&placer->records, call.callee);
    if (record->why_barred)
      callee->why_barred = record->why_barred;
    if (record->depth + call.depth > callee->depth)
      callee->depth = record->depth + call.depth;
  }
  drop_short_loops(record);
  if (record->why_barred)
    bar(&record->placement, record->why_barred);
}

static bool follows_any(LLVMValueRef call) {
  return ir_callee(call);
}

struct placements placement_find(struct scout *scout) {
  struct arena *arena = &scout->search.arena;
  struct placer placer = {.arena = arena};
  struct map bodies = {0};
  EACH (item, scout->search.found) {
    map_put(arena, &placer.nests, item.nest->host_header, item.nest);
    map_put(arena, &bodies, item.nest->body, item.nest);
  }
  EACH (nest, scout->search.on_host)
    map_put(arena, &placer.refused, nest->host_header, nest);

  LIST(struct record *) callees_first = {0};
  struct call_walk walk = {.arena = arena, .follows = follows_any};
  for (LLVMValueRef root = LLVMGetFirstFunction(scout->search.module); root;
       root = LLVMGetNextFunction(root)) {
    if (LLVMIsDeclaration(root) || map_get(&bodies, root))
      continue;
    value_list functions = call_graph_walk(&walk, root);
    EACH (function, functions)
      PUSH(arena, callees_first, make_record(&placer, function));
  }

  struct placements all = {0};
  for (int i = callees_first.count - 1; i >= 0; i--) {
    struct record *record = callees_first.items[i];
    LLVMValueRef function = record->placement.function;
    settle(&placer, record, map_get(&walk.recursive, function));
    if (record->load.host_code > MOST_IN_TIME_LOOP ||
        !(record->load.has_nest || may_be_step(function)))
      PUSH(arena, all.no_steps, function);
  }
  EACH (function, scout->functions)
    PUSH(arena, all.functions, ((struct record *)map_get(&placer.records, function))->placement);
  EACH (function, scout->barred) {
    PUSH(arena, all.functions, ((struct record *)map_get(&placer.records, function))->placement);
    bar(&all.functions.items[all.functions.count - 1], enclose_obstacle(function));
  }
  return all;
}
