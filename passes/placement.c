// A region slows its host code down, so it should be no larger than what gains: a nest, or a time
// loop, which repeats sweeps over the same arrays and does little else. A sweep is a nest that is
// worth its kernels, a call that leads to one, or a call into another file that looks like that.
#include "passes/placement.h"

#include "passes/host/other_files.h"
#include "passes/support/call_graph.h"
#include "passes/support/enclose.h"
#include "passes/support/hotness.h"

// In instructions outside nests, those of callees included.
enum {
  MOST_IN_TIME_LOOP = 2000,
  MOST_AROUND_PLACES = 150, // in a function that becomes one region
  TOO_MANY = 1 << 20
};

// What running some code comes to.
struct load {
  int host_code;
  bool has_nest;     // that is worth its kernels
  LLVMValueRef step; // a function of another file that is taken to have one
};

struct placer {
  struct arena *arena;
  struct map nests;   // by their headers in the host
  struct map refused; // the same
  struct map loads;   // by function
  struct flow *flow;  // of the function at hand
  struct region_map regions;
};

static void add_host_code(struct load *sum, int instructions) {
  sum->host_code += instructions;
  sum->host_code = sum->host_code < TOO_MANY ? sum->host_code : TOO_MANY;
}

static void add_sweeps(struct load *sum, struct load part) {
  sum->has_nest |= part.has_nest;
  sum->step = sum->step ? sum->step : part.step;
}

// One that returns a number or a pointer more often works on one item.
static bool is_foreign_step(const struct placer *placer, struct flow_loop *loop,
                            LLVMValueRef call) {
  return other_files_is_call(call) && (kind_of(call) == LLVMVoidTypeKind || is_real(call)) &&
         !(loop && flow_parent(loop)) && other_files_may_sweep(placer->flow, loop, true, call);
}

static void add_instruction(const struct placer *placer, struct load *sum, struct flow_loop *loop,
                            LLVMValueRef instruction) {
  LLVMValueRef callee = ir_callee(instruction);
  add_host_code(sum, !LLVMIsAAllocaInst(instruction) && !ir_calls(instruction, "llvm.lifetime"));
  if (callee && !LLVMIsDeclaration(callee)) {
    const struct load *own = map_get(&placer->loads, callee); // or it is recursive
    add_host_code(sum, own ? own->host_code : TOO_MANY);
    if (own && !other_files_passes_part(loop, instruction))
      add_sweeps(sum, *own);
  } else if (!sum->step && is_foreign_step(placer, loop, instruction)) {
    sum->step = callee;
  }
}

static struct nest *nest_at(const struct placer *placer, struct flow_loop *loop) {
  return map_get(&placer->nests, flow_header(loop));
}

static enum worth worth_at(const struct placer *placer, struct flow_loop *loop) {
  struct nest *nest = nest_at(placer, loop);
  return nest ? worth_of(nest, flow_most_trips(placer->flow, loop)) : WORTH_KERNELS;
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
  for (struct flow_loop *outer = loop; (outer = flow_parent(outer));)
    place.rank += location_line(flow_location(outer)) == location_line(place.location) &&
                  location_column(flow_location(outer)) == location_column(place.location);
  return place;
}

// A single loop under a test, within another, is most often a short case of a decoder.
static bool may_be_long(const struct placer *placer, struct flow_loop *scope,
                        struct flow_loop *loop) {
  const struct nest *nest = nest_at(placer, loop);
  return !nest || nest->loops.count > 1 ||
         (flow_latch(scope) && flow_dominates(placer->flow, flow_header(loop), flow_latch(scope)));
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
static struct load place_loop(const struct placer *placer, struct flow_loop *loop,
                              place_list *places) {
  struct place place = place_before(loop);
  bool is_free = place.location && !has_pragma(placer, loop);
  struct nest *nest = nest_at(placer, loop);
  if (nest) {
    place.nest = nest;
    bool gains = worth_at(placer, loop) == WORTH_KERNELS;
    if (gains && is_free)
      PUSH(placer->arena, *places, place);
    return (struct load){.has_nest = gains};
  }
  int before = places->count;
  struct load sum = weigh_own_code(placer, loop);
  for (int i = 0; i < flow_block_count(placer->flow); i++) {
    struct flow_loop *child = child_at(placer, loop, flow_block(placer->flow, i));
    if (!child || !may_be_long(placer, loop, child))
      continue;
    struct load part = place_loop(placer, child, places);
    add_host_code(&sum, part.host_code);
    add_sweeps(&sum, part);
  }
  if (!is_free || sum.host_code > MOST_IN_TIME_LOOP || !(sum.has_nest || sum.step))
    return (struct load){.host_code = sum.host_code};
  places->count = before;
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
    struct load part = place_loop(placer, loop, &verdict.places);
    add_host_code(&sum, part.host_code);
    sum.has_nest |= part.has_nest;
    bool is_place = verdict.places.count && verdict.places.items->location == verdict.location;
    placement->is_whole |= is_place;
    may_be_whole &= is_place || verdict.worth == WORTH_ONLY_COPIES;
    if (verdict.location && !has_pragma(placer, loop))
      PUSH(placer->arena, placement->verdicts, verdict);
  }
  placement->is_whole &= may_be_whole;
  return sum;
}

static void bar(struct placement *placement) {
  placement->is_whole = false;
  EACH (verdict, placement->verdicts)
    placement->verdicts.items[verdict_at] =
        (struct verdict){.location = verdict.location,
                         .hotness = verdict.hotness,
                         .refusal = {.message = enclose_obstacle(placement->function)}};
}

static bool follows_any(LLVMValueRef call) {
  return ir_callee(call);
}

struct placements placement_find(struct scout *scout) {
  struct arena *arena = &scout->search.arena;
  struct placer placer = {.arena = arena};
  struct map bodies = {0}, found = {0};
  EACH (item, scout->search.found) {
    map_put(arena, &placer.nests, item.nest->host_header, item.nest);
    map_put(arena, &bodies, item.nest->body, item.nest);
  }
  EACH (nest, scout->search.on_host)
    map_put(arena, &placer.refused, nest->host_header, nest);

  struct placements all = {0};
  struct call_walk walk = {.arena = arena, .follows = follows_any};
  for (LLVMValueRef root = LLVMGetFirstFunction(scout->search.module); root;
       root = LLVMGetNextFunction(root)) {
    if (LLVMIsDeclaration(root) || map_get(&bodies, root))
      continue;
    value_list callees_first = call_graph_walk(&walk, root);
    EACH (function, callees_first) {
      struct placement *placement = NEW(arena, struct placement);
      struct load *load = NEW(arena, struct load);
      placement->function = function;
      placer.flow = flow_analyse(function);
      placer.regions = region_find_all(arena, placer.flow);
      *load = place_function(&placer, placement);
      flow_free(placer.flow);
      map_put(arena, &placer.loads, function, load);
      map_put(arena, &found, function, placement);
      if (load->host_code > MOST_IN_TIME_LOOP)
        PUSH(arena, all.heavy, function);
    }
  }
  EACH (function, scout->functions)
    PUSH(arena, all.functions, *(struct placement *)map_get(&found, function));
  EACH (function, scout->barred) {
    PUSH(arena, all.functions, *(struct placement *)map_get(&found, function));
    bar(&all.functions.items[all.functions.count - 1]);
  }
  return all;
}
