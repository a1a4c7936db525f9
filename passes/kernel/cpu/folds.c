// A floating sum or maximum cannot be vectorised as it stands. So each point stores its state in a
// buffer, and each segment of that is folded by the same tree of neighbours as on a GPU.
#include "passes/describe/accesses.h"
#include "passes/kernel/cpu/builder.h"
#include "passes/plan/on_chip.h"

// The parts of a state that are folded, or the others.
static struct partial *select_parts(const struct cpu_builder *builder, const struct partial *state,
                                    bool folded) {
  struct partial *parts = result_state_new(builder->nest);
  for (int i = 0; i < builder->nest->results.count; i++)
    if (folded == (builder->buffers && builder->buffers[i].value))
      parts[i] = state[i];
  return parts;
}

static LLVMValueRef buffer_at(const struct cpu_builder *builder, int index, LLVMValueRef position) {
  LLVMValueRef buffer = *result_state_member(builder->buffers, index);
  return build_element(builder->ir, LLVMGetElementType(LLVMGetAllocatedType(buffer)), buffer,
                       position);
}

// Every second element, from `start`.
static LLVMValueRef every_other(LLVMBuilderRef ir, LLVMValueRef vector, unsigned start) {
  LLVMValueRef lanes[STENCIL_SEGMENT / 2];
  unsigned count = LLVMGetVectorSize(LLVMTypeOf(vector)) / 2;
  for (unsigned i = 0; i < count; i++)
    lanes[i] = build_int(ir, 2 * i + start);
  return LLVMBuildShuffleVector(ir, vector, vector, LLVMConstVector(lanes, count), "");
}

static void fold_segment(struct cpu_builder *builder, LLVMValueRef position) {
  struct nest *nest = builder->nest;
  int members = 2 * nest->results.count;
  struct partial *state = result_state_new(nest);
  for (int i = 0; i < members; i++) {
    if (!*result_state_member(builder->buffers, i))
      continue;
    LLVMTypeRef type =
        LLVMGetElementType(LLVMGetAllocatedType(*result_state_member(builder->buffers, i)));
    *result_state_member(state, i) = LLVMBuildLoad2(
        builder->ir, LLVMVectorType(type, STENCIL_SEGMENT), buffer_at(builder, i, position), "");
    LLVMSetAlignment(*result_state_member(state, i), LINE_BYTES);
  }
  for (int width = STENCIL_SEGMENT; width > 1; width /= 2) {
    struct partial *halves[] = {result_state_new(nest), result_state_new(nest)};
    for (int i = 0; i < 2 * members; i++)
      if (*result_state_member(state, i / 2))
        *result_state_member(halves[i % 2], i / 2) =
            every_other(builder->ir, *result_state_member(state, i / 2), i % 2);
    state = result_state_combine(nest, halves[0], halves[1]);
  }
  for (int i = 0; i < members; i++)
    if (*result_state_member(state, i))
      *result_state_member(state, i) = LLVMBuildExtractElement(
          builder->ir, *result_state_member(state, i), build_word(builder->ir, 0), "");
  cpu_accumulate(builder, state);
}

// Fills the rest of the last segment with the identity.
static void pad_buffers(struct cpu_builder *builder, LLVMValueRef position) {
  struct partial *identity = result_state_identity(builder->nest);
  for (int i = 0; i < 2 * builder->nest->results.count; i++) {
    if (!*result_state_member(builder->buffers, i))
      continue;
    LLVMValueRef lanes[STENCIL_SEGMENT];
    for (int lane = 0; lane < STENCIL_SEGMENT; lane++)
      lanes[lane] = *result_state_member(identity, i);
    LLVMSetAlignment(LLVMBuildStore(builder->ir, LLVMConstVector(lanes, STENCIL_SEGMENT),
                                    buffer_at(builder, i, position)),
                     1);
  }
}

// LLVM takes as many points as the widest store allows, so a sum in double would halve the vectors
// of a plain sweep over floats.
static unsigned choose_folded_width(const struct cpu_builder *builder) {
  struct nest *nest = builder->nest;
  int widest = 0, innermost = nest->plan->order[nest->band - 1];
  if (nest->wavefront || !on_chip_has_segments(nest))
    return ANY_WIDTH;
  EACH (access, nest->accesses) {
    if (!(accesses_mask(nest, access) >> innermost & 1))
      continue;
    if (accesses_is_computed(access) ||
        !form_equals(access->split.strides[innermost], access->size))
      return ANY_WIDTH;
    widest = access->size > widest ? access->size : widest;
  }
  return widest == sizeof(float) ? (unsigned)(builder->vector_bytes / widest) : ANY_WIDTH;
}

void cpu_add_state(const struct cpu_builder *builder, struct partial *state, LLVMValueRef counter) {
  LLVMBuilderRef ir = builder->ir;
  cpu_accumulate(builder, select_parts(builder, state, false));
  if (!builder->chunk)
    return;
  LLVMValueRef position = LLVMBuildNSWSub(ir, counter, builder->chunk, "");
  if (builder->terms)
    cpu_store_terms(builder, state, position);
  for (int i = 0; builder->buffers && i < 2 * builder->nest->results.count; i++)
    if (*result_state_member(builder->buffers, i))
      cpu_mark_parallel(
          builder,
          LLVMBuildStore(ir, *result_state_member(state, i), buffer_at(builder, i, position)),
          nest_root(builder->nest), 0);
}

static void fill_buffers(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  LLVMBuilderRef ir = builder->ir;
  struct built_loop loop = build_loop(ir, first, end, 1);
  cpu_add_state(builder, cpu_build_point(builder, loop.counter), loop.counter);
  cpu_mark_loop(build_loop_end(ir, loop), band_group(builder),
                builder->is_border ? SCALAR : choose_folded_width(builder), 1);
}

static void fold_chunk(struct cpu_builder *builder, LLVMValueRef length) {
  LLVMBuilderRef ir = builder->ir;
  pad_buffers(builder, length);
  struct built_loop segment = build_loop(ir, build_word(ir, 0), length, STENCIL_SEGMENT);
  fold_segment(builder, segment.counter);
  cpu_mark_loop(build_loop_end(ir, segment), NULL, SCALAR, 1);
}

void cpu_build_folded_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  LLVMBuilderRef ir = builder->ir;
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir), header = build_block(ir, "chunk");
  build_fall_into(ir, header);
  LLVMValueRef start = builder->chunk = LLVMBuildPhi(ir, build_word_type(ir), "chunk");
  LLVMValueRef most = builder->terms ? cpu_open_terms(builder) : build_word(ir, CHUNK);
  LLVMValueRef length = build_min(ir, build_op(ir, LLVMSub, end, start), most);
  LLVMValueRef stop = LLVMBuildNSWAdd(ir, start, length, "");
  cpu_build_stretches(builder, start, stop, fill_buffers, fill_buffers);
  if (builder->buffers)
    fold_chunk(builder, length);
  if (builder->terms)
    cpu_close_terms(builder, length);
  ir_add_incoming(start, first, before);
  ir_add_incoming(start, stop, LLVMGetInsertBlock(ir));
  LLVMBasicBlockRef done = build_block(ir, "chunks_done");
  LLVMBuildCondBr(ir, build_compare(ir, LLVMIntSLT, stop, end), header, done);
  LLVMPositionBuilderAtEnd(ir, done);
}

void cpu_add_buffers(struct cpu_builder *builder) {
  struct nest *nest = builder->nest;
  bool folds = false;
  EACH (result, nest->results) {
    if (result->ordered && !on_chip_holds_type(result->type))
      return; // then no GPU has the nest, and any fixed order will do
    folds |= result->ordered;
  }
  if (!folds || !on_chip_has_segments(nest) || nest->wavefront)
    return;
  builder->buffers = result_state_new(nest);
  struct partial *identity = result_state_identity(nest);
  for (int i = 0; i < 2 * nest->results.count; i++) {
    if (!nest->results.items[i / 2]->ordered || !*result_state_member(identity, i))
      continue;
    LLVMTypeRef type =
        LLVMArrayType2(LLVMTypeOf(*result_state_member(identity, i)), CHUNK + STENCIL_SEGMENT);
    LLVMSetAlignment(*result_state_member(builder->buffers, i) =
                         build_variable(builder->ir, type, "states"),
                     LINE_BYTES);
  }
}
