// The loads and stores of the points of a vector: whole registers where the lanes lie side by side
// or interleaved. Where the step or the mask is known only at run time, the kernel has several
// ways.
#include "passes/kernel/cpu/widener.h"
#include "passes/plan/blocks.h"
#include "targets/ir/lines.h"

enum { NO_LANE = -1 };

LLVMValueRef wide_stored(const struct widener *widener, const struct access *access) {
  LLVMValueRef vector = wide_vector(widener, operand(access->instruction, 0));
  LLVMTypeRef type = wide_type(widener, wide_element_type(widener, access));
  return LLVMTypeOf(vector) == type ? vector : LLVMBuildPtrToInt(widener->ir, vector, type, "");
}

// Lane i takes `sources[i]` of `fresh`, or for NO_LANE stays as it is in `old`.
static LLVMValueRef blend(const struct widener *widener, LLVMValueRef old, LLVMValueRef fresh,
                          const int *sources) {
  LLVMValueRef lanes[widener->width];
  for (int i = 0; i < (int)widener->width; i++)
    lanes[i] = build_int(widener->ir, sources[i] == NO_LANE ? i : (int)widener->width + sources[i]);
  return LLVMBuildShuffleVector(widener->ir, old, fresh, LLVMConstVector(lanes, widener->width),
                                "");
}

// A load if `stored` is null.
static LLVMValueRef build_register(const struct widener *widener, const struct access *access,
                                   LLVMValueRef pointer, LLVMValueRef mask, LLVMValueRef stored) {
  LLVMTypeRef type = wide_type(widener, wide_element_type(widener, access));
  LLVMValueRef copy = mask ? build_masked_access(widener->ir, type, pointer, mask, stored)
                           : cpu_build_marked(widener->builder, access, pointer, type, stored);
  lines_note(copy, LLVMInstructionGetDebugLoc(access->instruction));
  return copy;
}

// Which lane has the element at this distance from the first lane's, or NO_LANE.
static int lane_at(const struct widener *widener, int distance, int elements) {
  int lane = distance / elements;
  return distance % elements == 0 && lane >= 0 && lane < (int)widener->width ? lane : NO_LANE;
}

// No register reaches beyond the elements that the points load, so the last may overlap.
static LLVMValueRef load_side_by_side(const struct widener *widener, const struct access *access,
                                      LLVMValueRef pointer, int elements) {
  LLVMBuilderRef ir = widener->ir;
  const struct wide_access *plan = &widener->plan->accesses[access->index];
  int width = (int)widener->width;
  int last = elements < 0 ? 1 - width : (width - 1) * (elements - 1) + plan->loaded_after;
  LLVMValueRef result = LLVMGetPoison(wide_type(widener, wide_element_type(widener, access)));
  for (int part = 0; part < (elements < 0 ? 1 : elements); part++) {
    int start = part * width - plan->loaded_before;
    start = start < last ? start : last;
    int lanes[width], places[width];
    for (int i = 0; i < width; i++) {
      int place = i * elements - start;
      lanes[i] = lane_at(widener, start + i, elements);
      places[i] = place >= 0 && place < width ? place : NO_LANE;
    }
    LLVMValueRef mask = widener->mask;
    if (mask)
      mask = blend(widener, LLVMConstNull(LLVMTypeOf(mask)), mask, lanes);
    LLVMValueRef at = wide_moved(ir, pointer, build_word(ir, (int64_t)start * access->size));
    result = blend(widener, result, build_register(widener, access, at, mask, NULL), places);
  }
  return result;
}

static void store_side_by_side(const struct widener *widener, const struct access *const *group,
                               LLVMValueRef pointer, int elements) {
  LLVMBuilderRef ir = widener->ir;
  int width = (int)widener->width, count = elements < 0 ? 1 : elements;
  for (int part = 0; part < count; part++) {
    int start = elements < 0 ? 1 - width : part * width, lanes[width];
    LLVMValueRef value = LLVMGetPoison(wide_type(widener, wide_element_type(widener, *group)));
    LLVMValueRef mask = widener->mask;
    for (int member = 0; member < count; member++) {
      for (int i = 0; i < width; i++)
        lanes[i] = lane_at(widener, start + i - member, elements);
      value = blend(widener, value, wide_stored(widener, group[member]), lanes);
      mask = mask ? blend(widener, mask, widener->mask, lanes) : NULL;
    }
    build_register(widener, *group,
                   wide_moved(ir, pointer, build_word(ir, (int64_t)start * group[0]->size)), mask,
                   value);
  }
}

LLVMValueRef wide_step(const struct widener *widener, const struct access *access) {
  return point_form(&widener->builder->point, widener->plan->accesses[access->index].step);
}

static bool can_mask(const struct widener *widener, const struct access *access) {
  return access->size >= cpu_narrowest_masked(widener->builder);
}

// Zero elements stands for lane by lane. The last way has no condition.
static void add_way(struct widener widener, const struct ways *ways, LLVMValueRef condition,
                    int elements) {
  LLVMBuilderRef ir = widener.ir;
  const struct access *access = ways->access;
  const struct wide_access *plan = &widener.plan->accesses[access->index];
  const struct access *const *group = plan->group ? plan->group : &access;
  LLVMBasicBlockRef other = condition ? build_if(ir, condition, "way") : ways->done;
  LLVMValueRef vector = NULL;
  if (!elements)
    for (int i = 0; i < (plan->group ? plan->elements : 1); i++)
      vector = wide_build_lane_by_lane(&widener, group[i], ways);
  else if (access->is_write)
    store_side_by_side(&widener, group, cpu_build_pointer(widener.builder, *group, !widener.mask),
                       elements);
  else
    vector = load_side_by_side(&widener, access,
                               cpu_build_pointer(widener.builder, access, !widener.mask), elements);
  if (!access->is_write)
    LLVMBuildStore(ir, vector, ways->result);
  LLVMBuildBr(ir, ways->done);
  LLVMPositionBuilderAtEnd(ir, other);
}

// A load that cannot be masked is made whole if it lies within one page, which some lane reads.
static void add_within_page(const struct widener *widener, const struct ways *ways,
                            LLVMValueRef condition) {
  enum { PAGE_BYTES = 4096 };
  LLVMBuilderRef ir = widener->ir;
  LLVMValueRef pointer =
      LLVMBuildFreeze(ir, cpu_build_pointer(widener->builder, ways->access, false), "");
  LLVMValueRef fits = build_compare(
      ir, LLVMIntULE, build_op_constant(ir, LLVMAnd, build_to_word(ir, pointer), PAGE_BYTES - 1),
      build_word(ir, PAGE_BYTES - (int64_t)widener->width * ways->access->size));
  LLVMBasicBlockRef other =
      build_if(ir, condition ? build_op(ir, LLVMAnd, condition, fits) : fits, "within_page");
  LLVMValueRef whole = build_register(widener, ways->access, pointer, NULL, NULL);
  LLVMBuildStore(ir, wide_select(widener, whole, LLVMConstNull(LLVMTypeOf(whole))), ways->result);
  LLVMBuildBr(ir, ways->done);
  LLVMPositionBuilderAtEnd(ir, other);
}

// A masked store is slow on some processors, and most masks are full.
static void add_side_by_side(const struct widener *widener, const struct ways *ways,
                             LLVMValueRef condition, int elements) {
  LLVMBuilderRef ir = widener->ir;
  bool can = can_mask(widener, ways->access);
  if (widener->mask && !can && !ways->access->is_write && elements == 1) {
    add_within_page(widener, ways, condition);
    return;
  }
  if (widener->mask && (!can || (ways->access->is_write && widener->mask != widener->tail))) {
    struct widener full = *widener;
    full.mask = NULL;
    LLVMValueRef is_full =
        build_compare(ir, LLVMIntEQ, wide_bits(widener, widener->mask), wide_bits(widener, NULL));
    add_way(full, ways, condition ? build_op(ir, LLVMAnd, condition, is_full) : is_full, elements);
  }
  if (!widener->mask || can)
    add_way(*widener, ways, condition, elements);
}

// Down a column each iteration is on another page, where the processor does not look ahead.
static void prefetch_column(const struct widener *widener, const struct access *access) {
  enum { ROWS_AHEAD = 8 };
  LLVMBuilderRef ir = widener->ir;
  LLVMValueRef stride =
      point_form(&widener->builder->point, access->split.strides[access->loop->depth]);
  LLVMValueRef ahead = wide_moved(ir, cpu_build_pointer(widener->builder, access, false),
                                  build_op_constant(ir, LLVMMul, stride, ROWS_AHEAD));
  cpu_build_prefetch(ir, ahead, 0, widener->width * (unsigned)access->size + LINE_BYTES / 2);
}

// A sum in memory is loaded only in the first iteration of its loop, and stored only in the last.
static void skip_unless_at_end(const struct widener *widener, const struct ways *ways) {
  LLVMBuilderRef ir = widener->ir;
  const struct loop *loop = ways->access->loop;
  LLVMValueRef end = build_word(ir, 0);
  if (ways->access->is_write) {
    LLVMBuildStore(ir, wide_stored(widener, ways->access), ways->result);
    end = build_op_constant(ir, LLVMAdd, copier_value(widener->copier, loop->count), -1);
  }
  LLVMBasicBlockRef at_end = build_block(ir, "at_end");
  LLVMBuildCondBr(ir,
                  build_compare(ir, LLVMIntEQ, copier_value(widener->copier, loop->counter), end),
                  at_end, ways->done);
  LLVMPositionBuilderAtEnd(ir, at_end);
}

struct late_store {
  LLVMValueRef pointer, vector;
};

void wide_hold_stores(struct widener *widener, int first) {
  EACH (store, widener->nest->accesses) {
    if (!store->is_write || store_at < first)
      continue;
    struct late_store *late = NEW(widener->nest->arena, struct late_store);
    *late = (struct late_store){
        build_variable(widener->ir, build_pointer_type(widener->ir), "place"),
        build_variable(widener->ir, wide_type(widener, wide_element_type(widener, store)), "late")};
    map_put(widener->nest->arena, &widener->late, store, late);
  }
}

void wide_release_stores(const struct widener *widener) {
  EACH (store, widener->nest->accesses) {
    const struct late_store *late = map_get(&widener->late, store);
    if (late)
      build_register(widener, store, build_load_variable(widener->ir, late->pointer), NULL,
                     build_load_variable(widener->ir, late->vector));
  }
}

void wide_build_access(struct widener *widener, const struct access *access) {
  LLVMBuilderRef ir = widener->ir;
  const struct wide_access *plan = &widener->plan->accesses[access->index];
  if (plan->group && !plan->ends_group)
    return;
  const struct late_store *late = map_get(&widener->late, access);
  if (late) {
    LLVMBuildStore(ir, cpu_build_pointer(widener->builder, access, true), late->pointer);
    LLVMBuildStore(ir, wide_stored(widener, access), late->vector);
    return;
  }
  const struct access *twin = widener->above.count ? blocks_find_twin(widener->nest, access) : NULL;
  LLVMValueRef known = twin ? map_get(&widener->above, twin->instruction) : NULL;
  if (!known)
    known = map_get(&widener->shuffled, access);
  if (known) {
    map_put(widener->nest->arena, &widener->vectors, access->instruction, known);
    return;
  }
  if (plan->leads_column && !widener->tail)
    prefetch_column(widener, access);
  LLVMTypeRef type = wide_type(widener, wide_element_type(widener, access));
  struct ways ways = {access, access->is_write ? NULL : build_variable(ir, type, "loaded"),
                      build_block(ir, "accessed")};
  if (plan->partner && access->is_write)
    ways.result = map_get(&widener->states, plan->partner);
  else if (plan->partner)
    map_put(widener->nest->arena, &widener->states, access, ways.result);
  if (plan->partner)
    skip_unless_at_end(widener, &ways);
  if (plan->flip)
    wide_try_swapped(widener, access, ways.result, ways.done);
  int elements = plan->may_be_dense && widener->is_dense ? 1 : plan->elements;
  if (elements)
    add_side_by_side(widener, &ways, NULL, elements);
  for (int guess = 1;
       !elements && plan->may_be_dense && guess <= wide_most_guessed(widener, access); guess++)
    add_side_by_side(widener, &ways,
                     build_compare(ir, LLVMIntEQ, wide_step(widener, access),
                                   build_word(ir, (int64_t)guess * access->size)),
                     guess);
  if (LLVMGetInsertBlock(ir) != ways.done)
    add_way(*widener, &ways, NULL, 0);
  if (access->is_write)
    return;
  LLVMValueRef vector = wide_settle(widener, LLVMBuildLoad2(ir, type, ways.result, ""));
  if (type != wide_type(widener, access->type))
    vector = LLVMBuildIntToPtr(ir, vector, wide_type(widener, access->type), "");
  map_put(widener->nest->arena, &widener->vectors, access->instruction, vector);
}
