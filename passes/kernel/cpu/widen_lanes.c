// The accesses whose lanes are scattered: one scalar access for each lane, which beats a gather on
// most processors. An idle lane loads what a running one does, and stores to a spare variable.
#include "passes/kernel/cpu/widener.h"
#include "targets/ir/lines.h"

static LLVMValueRef lane_of(LLVMBuilderRef ir, LLVMValueRef vector, unsigned lane) {
  return LLVMBuildExtractElement(ir, vector, build_word(ir, lane), "");
}

// A vector with a running lane's value in the idle lanes.
static LLVMValueRef fill_idle(const struct widener *widener, LLVMValueRef vector) {
  if (!widener->mask)
    return vector;
  LLVMValueRef running = wide_lowest(widener, wide_bits(widener, widener->mask));
  return wide_select(
      widener, vector,
      wide_splat(widener, LLVMBuildExtractElement(widener->ir, vector, running, "")));
}

// Lane i is at `pointer` plus `scale` times i, or times element i of `places`.
struct lane_addresses {
  LLVMValueRef pointer, scale, places;
};

static LLVMValueRef extended(const struct widener *widener, LLVMValueRef vector, LLVMTypeRef type) {
  return LLVMBuildSExtOrBitCast(widener->ir, vector, wide_type(widener, type), "");
}

// The pointer is built with zero for each term that is looked up; or, if the term is itself a
// pointer, with the first lane's.
static struct lane_addresses locate_lanes(const struct widener *widener,
                                          const struct access *access) {
  LLVMBuilderRef ir = widener->ir;
  LLVMTypeRef word = build_word_type(ir);
  const struct wide_access *plan = &widener->plan->accesses[access->index];
  struct lane_addresses result = {.scale = wide_step(widener, access)};
  LLVMValueRef places = NULL, firsts[plan->looked_up.count + 1];
  if (!is_zero(plan->step) && (plan->looked_up.count || (widener->mask && !access->is_write)))
    places = fill_idle(widener, wide_ramp(widener, build_int_type(ir), 1));
  EACH (term, plan->looked_up) {
    LLVMValueRef vector = fill_idle(widener, wide_vector(widener, term.value));
    LLVMValueRef origin = LLVMConstNull(LLVMTypeOf(term.value));
    LLVMValueRef factor = point_form(&widener->builder->point, term.factor);
    if (bits_of(term.value) == 64 && (term.is_row || !access->array->base))
      origin = lane_of(ir, vector, 0);
    vector = extended(widener, build_op(ir, LLVMSub, vector, wide_splat(widener, origin)),
                      places || bits_of(term.value) > 32 ? word : build_int_type(ir));
    if (places) {
      places =
          build_op(ir, LLVMMul, extended(widener, places, word), wide_splat(widener, result.scale));
      vector =
          build_op(ir, LLVMAdd, places, build_op(ir, LLVMMul, vector, wide_splat(widener, factor)));
    }
    result.scale = places ? build_word(ir, 1) : factor;
    places = vector;
    firsts[term_at] = map_get(&widener->copier->copies, term.value);
    copier_set(widener->copier, term.value, origin);
  }
  result.pointer = cpu_build_pointer(widener->builder, access, false);
  EACH (term, plan->looked_up)
    copier_set(widener->copier, term.value, firsts[term_at]);
  result.places = places;
  return result;
}

// `places` is in a variable by now.
// A load is cheaper than taking a lane out of a register, which LLVM would make of a plain one.
static LLVMValueRef build_lane_pointer(LLVMBuilderRef ir, const struct lane_addresses *addresses,
                                       unsigned lane) {
  LLVMValueRef place = build_word(ir, lane);
  if (addresses->places) {
    LLVMTypeRef type = LLVMGetElementType(LLVMGetAllocatedType(addresses->places));
    place = LLVMBuildLoad2(ir, type, build_element(ir, type, addresses->places, place), "");
    LLVMSetVolatile(place, true);
    place = LLVMBuildSExtOrBitCast(ir, place, build_word_type(ir), "");
  }
  return wide_moved(ir, addresses->pointer, build_op(ir, LLVMMul, place, addresses->scale));
}

static LLVMValueRef build_permuted(const struct widener *widener, LLVMTypeRef type,
                                   LLVMValueRef address, LLVMValueRef lanes) {
  LLVMBuilderRef ir = widener->ir;
  LLVMValueRef source =
      LLVMBuildLoad2(ir, type, LLVMBuildIntToPtr(ir, address, build_pointer_type(ir), ""), "");
  LLVMSetVolatile(source, true); // or LLVM would load the lanes one by one after all
  LLVMValueRef result = LLVMGetPoison(type);
  for (unsigned i = 0; i < widener->width; i++)
    result = LLVMBuildInsertElement(ir, result,
                                    LLVMBuildExtractElement(ir, source, lane_of(ir, lanes, i), ""),
                                    build_word(ir, i), "");
  return result;
}

// If all the elements lie in the aligned register that has the first lane's, or in the next, those
// are loaded and permuted. Each has an element, and so cannot fault. Otherwise the code after runs.
static void try_near(const struct widener *widener, const struct ways *ways,
                     const struct lane_addresses *addresses) {
  LLVMBuilderRef ir = widener->ir;
  LLVMTypeRef type = LLVMGetAllocatedType(ways->result);
  int64_t size = ways->access->size, width = widener->width;
  LLVMValueRef place = lane_of(ir, addresses->places, 0);
  LLVMTypeRef number = LLVMTypeOf(place);
  LLVMValueRef word = LLVMBuildSExtOrBitCast(ir, place, build_word_type(ir), "");
  LLVMValueRef first = build_op(ir, LLVMAdd, build_to_word(ir, addresses->pointer),
                                build_op_constant(ir, LLVMMul, word, size));
  LLVMValueRef lane = build_op_constant(
      ir, LLVMUDiv, build_op_constant(ir, LLVMAnd, first, width * size - 1), size);
  LLVMValueRef lanes =
      build_op(ir, LLVMAdd, addresses->places,
               wide_splat(widener, build_op(ir, LLVMSub,
                                            LLVMBuildTruncOrBitCast(ir, lane, number, ""), place)));
  LLVMValueRef beyond[2];
  for (int i = 0; i < 2; i++)
    beyond[i] =
        build_compare(ir, LLVMIntUGE, lanes,
                      wide_splat(widener, LLVMConstInt(number, (uint64_t)width << i, false)));
  // Nor may the first be out of line, or so large that a difference could wrap.
  LLVMValueRef faults =
      build_op(ir, LLVMOr, build_op_constant(ir, LLVMAnd, first, size - 1),
               build_op_constant(ir, LLVMLShr, build_op_constant(ir, LLVMAdd, word, 1 << 30), 31));
  faults = build_op(ir, LLVMOr, faults, build_to_word(ir, wide_bits(widener, beyond[1])));
  LLVMBasicBlockRef far = build_if(ir, LLVMBuildIsNull(ir, faults, ""), "near");

  first = build_op_constant(ir, LLVMAnd, first, -width * size);
  LLVMValueRef second =
      LLVMBuildSelect(ir, LLVMBuildIsNull(ir, wide_bits(widener, beyond[0]), ""), first,
                      build_op_constant(ir, LLVMAdd, first, width * size), "");
  lanes = build_op(ir, LLVMAnd, lanes,
                   wide_splat(widener, LLVMConstInt(number, (uint64_t)width - 1, false)));
  lanes = LLVMBuildIntCast2(
      ir, lanes, wide_type(widener, LLVMIntTypeInContext(build_context(ir), 8 * (unsigned)size)),
      false, "");
  lanes = LLVMBuildFreeze(ir, lanes, "");
  LLVMValueRef low = build_permuted(widener, type, first, lanes);
  LLVMBuildStore(
      ir, LLVMBuildSelect(ir, beyond[0], build_permuted(widener, type, second, lanes), low, ""),
      ways->result);
  LLVMBuildBr(ir, ways->done);
  LLVMPositionBuilderAtEnd(ir, far);
}

static LLVMValueRef build_store(LLVMBuilderRef ir, const struct access *access, LLVMValueRef value,
                                LLVMValueRef pointer) {
  static const LLVMOpcode opcodes[] = {[STENCIL_ADD] = LLVMAdd,
                                       [STENCIL_AND] = LLVMAnd,
                                       [STENCIL_OR] = LLVMOr,
                                       [STENCIL_XOR] = LLVMXor};
  if (widening_is_histogram(access->array))
    value = build_op(ir, opcodes[access->array->private_kind],
                     LLVMBuildLoad2(ir, access->type, pointer, ""), value);
  return LLVMBuildStore(ir, value, pointer);
}

LLVMValueRef wide_build_lane_by_lane(const struct widener *widener, const struct access *access,
                                     const struct ways *ways) {
  LLVMBuilderRef ir = widener->ir;
  LLVMTypeRef type = wide_element_type(widener, access);
  struct lane_addresses addresses = locate_lanes(widener, access);
  int bytes = (int)widener->width * access->size;
  if (widener->plan->accesses[access->index].may_be_near && !widener->tail && bytes >= 16 &&
      bytes <= widener->builder->vector_bytes)
    try_near(widener, ways, &addresses);
  if (addresses.places)
    addresses.places = wide_spill(widener, addresses.places);
  LLVMValueRef vector =
      access->is_write ? wide_stored(widener, access) : LLVMGetPoison(wide_type(widener, type));
  LLVMValueRef spare = access->is_write && widener->mask ? build_variable(ir, type, "spare") : NULL;
  for (unsigned i = 0; i < widener->width; i++) {
    LLVMValueRef pointer = build_lane_pointer(ir, &addresses, i);
    if (spare) {
      pointer = LLVMBuildSelect(ir, lane_of(ir, widener->mask, i), pointer, spare, "");
      ir_set_node(pointer, "unpredictable", NULL, 0);
    }
    LLVMValueRef copy = access->is_write ? build_store(ir, access, lane_of(ir, vector, i), pointer)
                                         : LLVMBuildLoad2(ir, type, pointer, "");
    LLVMSetAlignment(copy, 1);
    if (!access->is_write && plan_for(widener->nest, access)->frozen)
      ir_set_node(copy, "invariant.load", NULL, 0);
    lines_note(copy, LLVMInstructionGetDebugLoc(access->instruction));
    if (!access->is_write)
      vector = LLVMBuildInsertElement(ir, vector, copy, build_word(ir, i), "");
  }
  return vector;
}
