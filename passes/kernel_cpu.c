// The CPU kernel: the band's loops, in the planned order, around one point. The runtime has checked
// that the points are independent, so the accesses are marked parallel and LLVM vectorises without
// checks of its own.
//
// A floating sum or maximum cannot be vectorised as it stands. So each point stores its state in a
// buffer, and each segment of that is folded by the same tree of neighbours as on a GPU.
#include "passes/accesses.h"
#include "passes/borders.h"
#include "passes/bridge.h"
#include "passes/interior.h"
#include "passes/kernels.h"
#include "passes/lanes.h"
#include "passes/point.h"
#include "passes/pointers.h"
#include "passes/tiles.h"
#include "passes/widen.h"
#include "targets/cpu.h"

enum parameter { WORDS, FIRST, END, STATE, SHIFTS, PARAMETERS };
enum {
  CHUNK = 8 * STENCIL_SEGMENT,
  LINE_BYTES = 64,
  ANY_WIDTH = 0,
  SCALAR = 1,
  REGISTERS_OF_SUMS = 4
};

struct cpu_builder {
  struct point_builder point; // first, for its callbacks
  struct nest *nest;
  LLVMBuilderRef ir;
  struct words *words;
  LLVMValueRef function;
  int vector_bytes;
  bool streams;
  LLVMValueRef first[STENCIL_MAX_DEPTH], end[STENCIL_MAX_DEPTH], counters[STENCIL_MAX_DEPTH];
  LLVMValueRef shifts[STENCIL_SHIFTS];
  LLVMMetadataRef *groups; // for each loop, or null; for the band, in its last loop's place
  LLVMValueRef state;      // words
  struct partial *buffers; // for the results that are folded
  LLVMValueRef *streamed_address;
  const struct stretch *stretch; // the interior that is being built, or null
  bool is_border;                // where vectors gain nothing
  LLVMValueRef element;          // of a flat row, or null
  struct map copies;             // the latest of each access
  LLVMValueRef chunk;            // the counter at the start of the buffers
};

static LLVMValueRef load_invariant(struct point_builder *point, LLVMValueRef value) {
  struct cpu_builder *builder = (struct cpu_builder *)point;
  return build_load_value(builder->ir, LLVMTypeOf(value), LLVMGetParam(builder->function, WORDS),
                          words_for_value(builder->words, value));
}

static void set_metadata(LLVMValueRef instruction, const char *name, LLVMMetadataRef *items,
                         size_t count) {
  LLVMContextRef context = context_of(instruction);
  LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context, name, strlen(name)),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, items, count)));
}

// Marks an access as independent across the parallel loops around it, from `outermost` in.
static void mark_parallel(const struct cpu_builder *builder, LLVMValueRef instruction,
                          const struct loop *loop, int outermost) {
  LLVMMetadataRef groups[STENCIL_MAX_DEPTH];
  size_t count = 0;
  if (loop->depth < builder->nest->band)
    loop = builder->nest->loops.items[builder->nest->band - 1];
  for (; loop && loop->depth >= outermost; loop = loop->parent)
    if (builder->groups[loop->index])
      groups[count++] = builder->groups[loop->index];
  if (count)
    set_metadata(instruction, "llvm.access.group", groups, count);
}

static LLVMMetadataRef property(LLVMContextRef context, const char *name, LLVMMetadataRef value) {
  LLVMMetadataRef items[] = {LLVMMDStringInContext2(context, name, strlen(name)), value};
  return LLVMMDNodeInContext2(context, items, value ? 2 : 1);
}

static LLVMMetadataRef number(LLVMContextRef context, unsigned bits, unsigned value) {
  return LLVMValueAsMetadata(LLVMConstInt(LLVMIntTypeInContext(context, bits), value, false));
}

// Rows are often short, and a stencil has enough independent work in one vector of points; so loops
// are not unrolled, which would leave more to a scalar remainder.
static void mark_loop(LLVMValueRef branch, LLVMMetadataRef group, unsigned width,
                      unsigned vectors) {
  LLVMContextRef context = context_of(branch);
  LLVMMetadataRef properties[4] = {
      property(context, "llvm.loop.unroll.disable", NULL),
      property(context, "llvm.loop.interleave.count", number(context, 32, vectors))};
  unsigned count = 2;
  if (group)
    properties[count++] = property(context, "llvm.loop.parallel_accesses", group);
  if (width != ANY_WIDTH)
    properties[count++] =
        property(context, "llvm.loop.vectorize.width", number(context, 32, width));
  bridge_set_loop_properties(branch, properties, count);
}

static void annotate(struct point_builder *point, const struct loop *loop,
                     LLVMValueRef instruction) {
  struct cpu_builder *builder = (struct cpu_builder *)point;
  if (opcode_of(instruction) == LLVMCall) {
    if (builder->nest->clauses->approx)
      ir_set_string_attribute(builder->function, CPU_APPROX, "");
    return;
  }
  if (builder->groups[loop->index])
    mark_loop(instruction, builder->groups[loop->index], ANY_WIDTH, 1);
}

static LLVMValueRef build_moved(LLVMBuilderRef ir, LLVMValueRef pointer, LLVMValueRef bytes) {
  return LLVMBuildGEPWithNoWrapFlags(ir, LLVMInt8TypeInContext(build_context(ir)), pointer, &bytes,
                                     1, "", LLVMGEPFlagNUSW);
}

// A pointer that LLVM can follow: the array's base or its row, plus an offset.
static LLVMValueRef build_pointer(struct cpu_builder *builder, const struct access *access) {
  struct forms *forms = &builder->nest->forms;
  LLVMValueRef base = access->address ? access->array->base : NULL;
  EACH (term, access->pattern.terms)
    if (access->address && term.is_row && term.factor == form_constant(forms, 1))
      base = term.value;
  if (!base)
    base = address_word(ir_address(access->instruction));
  struct access rest = *access;
  rest.address = access->address && pointers_source(base)
                     ? form_add(forms, access->address, -1, form_of(forms, base, NULL))
                     : NULL;
  LLVMValueRef word = rest.address ? copier_value(&builder->point.copier, base)
                                   : point_address(&builder->point, access);
  if (access->array->private_index != STENCIL_NONE)
    word = build_op(builder->ir, LLVMAdd, word, builder->shifts[access->array->private_index]);
  else if (array_is_shifted(access->array))
    word = build_op(builder->ir, LLVMAdd, word,
                    builder->shifts[STENCIL_MAX_PRIVATE + access->array->index]);
  LLVMValueRef pointer = LLVMBuildIntToPtr(builder->ir, word, build_pointer_type(builder->ir), "");
  if (!rest.address)
    return pointer;
  return build_moved(builder->ir, pointer, point_address(&builder->point, &rest));
}

static LLVMValueRef build_marked(struct cpu_builder *builder, const struct access *access,
                                 LLVMValueRef pointer, LLVMTypeRef type, LLVMValueRef stored) {
  LLVMValueRef copy = stored ? LLVMBuildStore(builder->ir, stored, pointer)
                             : LLVMBuildLoad2(builder->ir, type, pointer, "");
  LLVMSetAlignment(copy, LLVMGetAlignment(access->instruction));
  if (access->frozen && !stored)
    set_metadata(copy, "invariant.load", NULL, 0);
  mark_parallel(builder, copy, access->loop,
                access->array->private_index == STENCIL_NONE ? 0 : builder->nest->band);
  if (access->stream)
    cpu_mark_stream(copy, access->stream);
  if (builder->streamed_address && access == builder->nest->streamed)
    *builder->streamed_address = pointer;
  map_put(builder->nest->arena, &builder->copies, access, copy);
  return copy;
}

static bool is_early(const struct cpu_builder *builder, const struct lane_access *plan) {
  return plan->beside && (builder->stretch || !plan->only_inside);
}

// In a flat row, the first channel of the first point moves along, and the others are dead code.
static LLVMValueRef build_access(struct point_builder *point, const struct access *access,
                                 LLVMTypeRef type, LLVMValueRef stored) {
  struct cpu_builder *builder = (struct cpu_builder *)point;
  struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  const struct lane_access *plan = lanes_of(nest, access);
  if (is_early(builder, plan))
    return map_get(&builder->copies, access);
  if (builder->element && stored && !plan->is_flat)
    return NULL;
  LLVMValueRef pointer = build_pointer(builder, access);
  if (builder->element && plan->is_flat)
    pointer = build_moved(ir, pointer,
                          LLVMBuildNSWMul(ir, builder->element, build_word(ir, access->size), ""));
  EACH (later, nest->accesses) {
    plan = &nest->lanes->accesses[later_at];
    if (plan->beside != access || !is_early(builder, plan))
      continue;
    LLVMValueRef load = build_marked(
        builder, later, build_moved(ir, pointer, build_word(ir, plan->offset)), later->type, NULL);
    LLVMSetAlignment(load, 1);
  }
  return build_marked(builder, access, pointer, type, stored);
}

// The parts of a state that are folded, or the others.
static struct partial *select_parts(const struct cpu_builder *builder, const struct partial *state,
                                    bool folded) {
  struct partial *parts = state_new(builder->nest);
  for (int i = 0; i < builder->nest->results.count; i++)
    if (folded == (builder->buffers && builder->buffers[i].value))
      parts[i] = state[i];
  return parts;
}

static void accumulate(const struct cpu_builder *builder, const struct partial *later) {
  const struct partial *earlier = state_load(builder->nest, builder->state, 0);
  state_store(builder->nest, state_combine(builder->nest, earlier, later), builder->state, 0);
}

static LLVMMetadataRef band_group(const struct cpu_builder *builder) {
  return builder->groups[builder->nest->band - 1];
}

static LLVMValueRef *innermost_counter(struct cpu_builder *builder) {
  return &builder->counters[builder->nest->order[builder->nest->band - 1]];
}

// A short body takes a whole cache line an iteration, and so needs half as many prefetches.
static unsigned choose_vectors(const struct cpu_builder *builder) {
  enum { FEW_ACCESSES = 10 };
  const struct nest *nest = builder->nest;
  bool is_short = nest->accesses.count <= FEW_ACCESSES && nest->loops.count == nest->band;
  EACH (access, nest->accesses)
    is_short &= access->size >= (int)sizeof(float);
  return is_short && 2 * builder->vector_bytes == LINE_BYTES ? 2 : 1;
}

static struct partial *build_point(struct cpu_builder *builder, LLVMValueRef counter) {
  *innermost_counter(builder) = counter;
  if (builder->stretch)
    interior_enter(&builder->point, builder->stretch, counter);
  return point_build(&builder->point, builder->counters);
}

// Of an interior stretch. A widened one is a multiple of that.
static int fewest_points(const struct cpu_builder *builder) {
  const struct lanes *lanes = builder->nest->lanes;
  if (lanes->widened.count)
    return builder->vector_bytes / lanes->bytes / REGISTERS_OF_SUMS;
  return lanes->channels > 1 ? FEWEST_FLAT : 1;
}

typedef void row_builder(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end);

// Cuts a row into stretches. Where the interior does not start, ever more points are taken as they
// are, so that a row without any costs little more than it would.
static void build_stretches(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end,
                            row_builder *interior, row_builder *border) {
  LLVMBuilderRef ir = builder->ir;
  const struct borders *borders = builder->nest->borders;
  if (!borders) {
    interior(builder, first, end);
    return;
  }
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir), header = build_block(ir, "stretch");
  LLVMBasicBlockRef sides[] = {build_block(ir, "interior"), build_block(ir, "border")};
  LLVMBasicBlockRef done = build_block(ir, "row_done");
  build_fall_into(ir, header);
  LLVMValueRef start = LLVMBuildPhi(ir, build_word_type(ir), "start");
  LLVMValueRef taken = LLVMBuildPhi(ir, build_word_type(ir), "taken");
  ir_add_incoming(start, first, before);
  ir_add_incoming(taken, build_word(ir, 0), before);
  *innermost_counter(builder) = start;
  LLVMValueRef left = LLVMBuildNSWSub(ir, end, start, "");
  struct stretch stretch = interior_measure(&builder->point, builder->counters, left);
  stretch.is_interior = build_op(
      ir, LLVMAnd, stretch.is_interior,
      build_compare(ir, LLVMIntSGE, stretch.length, build_word(ir, fewest_points(builder))));
  if (builder->nest->lanes->widened.count)
    stretch.length = build_op_constant(ir, LLVMAnd, stretch.length, -fewest_points(builder));
  LLVMBuildCondBr(ir, stretch.is_interior, sides[0], sides[1]);

  for (int side = 0; side < 2; side++) {
    LLVMPositionBuilderAtEnd(ir, sides[side]);
    LLVMValueRef length =
        side ? build_min(ir, left, build_op_constant(ir, LLVMAdd, taken, 1)) : stretch.length;
    LLVMValueRef stop = LLVMBuildNSWAdd(ir, start, length, "");
    builder->stretch = side ? NULL : &stretch;
    builder->is_border =
        side && (borders->bends_address || builder->streams || fewest_points(builder) > 1);
    (side ? border : interior)(builder, start, stop);
    ir_add_incoming(start, stop, LLVMGetInsertBlock(ir));
    ir_add_incoming(taken, side ? build_op(ir, LLVMAdd, taken, length) : build_word(ir, 0),
                    LLVMGetInsertBlock(ir));
    mark_loop(LLVMBuildCondBr(ir, build_compare(ir, LLVMIntSLT, stop, end), header, done), NULL,
              SCALAR, 1);
  }
  builder->is_border = false;
  LLVMPositionBuilderAtEnd(ir, done);
}

static unsigned choose_width(const struct cpu_builder *builder) {
  int bytes = builder->nest->lanes->bytes;
  if (builder->is_border)
    return SCALAR;
  return bytes && (builder->stretch || !builder->nest->borders)
             ? (unsigned)(builder->vector_bytes / bytes)
             : ANY_WIDTH;
}

// Of points; or of the elements from the point `flat` on, if that is not null.
static void build_run(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end,
                      LLVMValueRef flat) {
  struct built_loop loop = build_loop(builder->ir, first, end, 1);
  builder->element = flat ? loop.counter : NULL;
  accumulate(builder, build_point(builder, flat ? flat : loop.counter));
  builder->element = NULL;
  mark_loop(build_loop_end(builder->ir, loop), band_group(builder), choose_width(builder),
            builder->is_border ? 1 : choose_vectors(builder));
}

static void build_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  build_run(builder, first, end, NULL);
}

// Narrow lanes leave a long remainder. If points may be redone, the loop runs a second time
// instead, for one vector that ends where the row does.
static void build_whole_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  LLVMBuilderRef ir = builder->ir;
  const struct lanes *lanes = builder->nest->lanes;
  LLVMValueRef points = LLVMBuildNSWSub(ir, end, first, ""),
               flat = lanes->channels > 1 ? first : NULL;
  *innermost_counter(builder) = first;
  if (flat) {
    first = build_word(ir, 0);
    end = LLVMBuildNSWMul(ir, points, build_word(ir, lanes->channels), "");
  }
  if (!lanes->may_redo) {
    build_run(builder, first, end, flat);
    return;
  }
  int width = (int)choose_width(builder), redone = (width + lanes->channels - 1) / lanes->channels;
  LLVMValueRef skipped = build_op_constant(ir, LLVMSub, points, redone);
  LLVMValueRef overlaps =
      build_op(ir, LLVMAnd, build_compare(ir, LLVMIntSGE, skipped, build_word(ir, 0)),
               interior_is_apart(&builder->point, builder->counters, skipped, redone));
  LLVMValueRef rest = build_op_constant(ir, LLVMAnd, build_op(ir, LLVMSub, end, first), width - 1);
  LLVMValueRef whole = LLVMBuildSelect(ir, overlaps, build_op(ir, LLVMSub, end, rest), end, "");
  LLVMValueRef last = build_op_constant(ir, LLVMSub, end, width);

  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir), header = build_block(ir, "run");
  build_fall_into(ir, header);
  LLVMValueRef start = LLVMBuildPhi(ir, build_word_type(ir), "start");
  LLVMValueRef stop = LLVMBuildPhi(ir, build_word_type(ir), "stop");
  ir_add_incoming(start, first, before);
  ir_add_incoming(stop, whole, before);
  build_run(builder, start, stop, flat);
  ir_add_incoming(start, last, LLVMGetInsertBlock(ir));
  ir_add_incoming(stop, end, LLVMGetInsertBlock(ir));
  LLVMBasicBlockRef done = build_block(ir, "runs_done");
  mark_loop(LLVMBuildCondBr(ir, build_compare(ir, LLVMIntSLT, stop, end), header, done), NULL,
            SCALAR, 1);
  LLVMPositionBuilderAtEnd(ir, done);
}

// As many points at a time as the lanes allow, and then a register at a time.
static void build_widened_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  LLVMBuilderRef ir = builder->ir;
  int widths[] = {REGISTERS_OF_SUMS * fewest_points(builder), fewest_points(builder)};
  LLVMValueRef whole =
      build_op_constant(ir, LLVMAnd, build_op(ir, LLVMSub, end, first), -widths[0]);
  LLVMValueRef cuts[] = {first, build_op(ir, LLVMAdd, first, whole), end};
  for (int i = 0; i < 2; i++) {
    LLVMBasicBlockRef done =
        build_if(ir, build_compare(ir, LLVMIntSLT, cuts[i], cuts[i + 1]), "widened");
    struct built_loop loop = build_loop(ir, cuts[i], cuts[i + 1], widths[i]);
    *innermost_counter(builder) = loop.counter;
    point_build(&builder->point, builder->counters);
    widen_point(&builder->point, &builder->copies, (unsigned)widths[i]);
    mark_loop(build_loop_end(ir, loop), NULL, SCALAR, 1);
    build_fall_into(ir, done);
  }
}

// Only the aligned part of a streaming kernel may have its stores marked as parallel.
static void build_unmarked_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  LLVMMetadataRef group = band_group(builder);
  builder->groups[builder->nest->band - 1] = NULL;
  build_row(builder, first, end);
  builder->groups[builder->nest->band - 1] = group;
}

// Single points until the next store starts a cache line, and from there whole vectors.
static void build_streaming_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  LLVMBuilderRef ir = builder->ir;
  LLVMMetadataRef group = band_group(builder);
  LLVMValueRef pointer = NULL;
  builder->groups[builder->nest->band - 1] = NULL;
  builder->streamed_address = &pointer;
  struct built_loop loop = build_loop(ir, first, end, 1);
  build_point(builder, loop.counter);
  builder->groups[builder->nest->band - 1] = group;
  builder->streamed_address = NULL;

  LLVMValueRef after =
      build_op_constant(ir, LLVMAdd, build_to_word(ir, pointer), builder->nest->streamed->size);
  LLVMValueRef aligned = build_compare(
      ir, LLVMIntEQ, build_op_constant(ir, LLVMAnd, after, LINE_BYTES - 1), build_word(ir, 0));
  loop.end = LLVMBuildSelect(ir, aligned, loop.counter, end, "");
  mark_loop(build_loop_end(ir, loop), NULL, SCALAR, 1);

  LLVMValueRef next = build_op_constant(ir, LLVMAdd, loop.counter, 1);
  LLVMBasicBlockRef done = build_if(ir, build_compare(ir, LLVMIntSLT, next, end), "aligned");
  build_row(builder, next, end);
  build_fall_into(ir, done);
}

static LLVMValueRef buffer_at(const struct cpu_builder *builder, int index, LLVMValueRef position) {
  LLVMValueRef buffer = *state_member(builder->buffers, index);
  return build_element(builder->ir, LLVMGetElementType(LLVMGetAllocatedType(buffer)), buffer,
                       position);
}

// Every second element, from `start`.
static LLVMValueRef every_other(LLVMBuilderRef ir, LLVMValueRef vector, unsigned start) {
  LLVMValueRef lanes[STENCIL_SEGMENT / 2];
  unsigned count = LLVMGetVectorSize(LLVMTypeOf(vector)) / 2;
  for (unsigned i = 0; i < count; i++)
    lanes[i] = LLVMConstInt(LLVMInt32TypeInContext(build_context(ir)), 2 * i + start, false);
  return LLVMBuildShuffleVector(ir, vector, vector, LLVMConstVector(lanes, count), "");
}

static void fold_segment(struct cpu_builder *builder, LLVMValueRef position) {
  struct nest *nest = builder->nest;
  int members = 2 * nest->results.count;
  struct partial *state = state_new(nest);
  for (int i = 0; i < members; i++) {
    if (!*state_member(builder->buffers, i))
      continue;
    LLVMTypeRef type = LLVMGetElementType(LLVMGetAllocatedType(*state_member(builder->buffers, i)));
    *state_member(state, i) = LLVMBuildLoad2(builder->ir, LLVMVectorType(type, STENCIL_SEGMENT),
                                             buffer_at(builder, i, position), "");
    LLVMSetAlignment(*state_member(state, i), LINE_BYTES);
  }
  for (int width = STENCIL_SEGMENT; width > 1; width /= 2) {
    struct partial *halves[] = {state_new(nest), state_new(nest)};
    for (int i = 0; i < 2 * members; i++)
      if (*state_member(state, i / 2))
        *state_member(halves[i % 2], i / 2) =
            every_other(builder->ir, *state_member(state, i / 2), i % 2);
    state = state_combine(nest, halves[0], halves[1]);
  }
  for (int i = 0; i < members; i++)
    if (*state_member(state, i))
      *state_member(state, i) = LLVMBuildExtractElement(builder->ir, *state_member(state, i),
                                                        build_word(builder->ir, 0), "");
  accumulate(builder, state);
}

// Fills the rest of the last segment with the identity.
static void pad_buffers(struct cpu_builder *builder, LLVMValueRef position) {
  struct partial *identity = state_identity(builder->nest);
  for (int i = 0; i < 2 * builder->nest->results.count; i++) {
    if (!*state_member(builder->buffers, i))
      continue;
    LLVMValueRef lanes[STENCIL_SEGMENT];
    for (int lane = 0; lane < STENCIL_SEGMENT; lane++)
      lanes[lane] = *state_member(identity, i);
    LLVMSetAlignment(LLVMBuildStore(builder->ir, LLVMConstVector(lanes, STENCIL_SEGMENT),
                                    buffer_at(builder, i, position)),
                     1);
  }
}

// LLVM takes as many points as the widest store allows, so a sum in double would halve the vectors
// of a plain sweep over floats.
static unsigned choose_folded_width(const struct cpu_builder *builder) {
  struct nest *nest = builder->nest;
  int widest = 0, innermost = nest->order[nest->band - 1];
  EACH (access, nest->accesses) {
    if (!(accesses_mask(nest, access) >> innermost & 1))
      continue;
    if (accesses_is_computed(access) ||
        access->pattern.strides[innermost] != form_constant(&nest->forms, access->size))
      return ANY_WIDTH;
    widest = access->size > widest ? access->size : widest;
  }
  return widest == sizeof(float) ? (unsigned)(builder->vector_bytes / widest) : ANY_WIDTH;
}

static void fill_buffers(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  LLVMBuilderRef ir = builder->ir;
  struct built_loop loop = build_loop(ir, first, end, 1);
  LLVMValueRef position = LLVMBuildNSWSub(ir, loop.counter, builder->chunk, "");
  struct partial *state = build_point(builder, loop.counter);
  accumulate(builder, select_parts(builder, state, false));
  for (int i = 0; i < 2 * builder->nest->results.count; i++)
    if (*state_member(builder->buffers, i))
      mark_parallel(builder,
                    LLVMBuildStore(ir, *state_member(state, i), buffer_at(builder, i, position)),
                    nest_root(builder->nest), 0);
  mark_loop(build_loop_end(ir, loop), band_group(builder),
            builder->is_border ? SCALAR : choose_folded_width(builder), 1);
}

static void build_folded_row(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end) {
  LLVMBuilderRef ir = builder->ir;
  struct built_loop chunk = build_loop(ir, first, end, CHUNK);
  LLVMValueRef length =
      build_min(ir, build_op(ir, LLVMSub, end, chunk.counter), build_word(ir, CHUNK));
  builder->chunk = chunk.counter;
  build_stretches(builder, chunk.counter, LLVMBuildNSWAdd(ir, chunk.counter, length, ""),
                  fill_buffers, fill_buffers);

  pad_buffers(builder, length);
  struct built_loop segment = build_loop(ir, build_word(ir, 0), length, STENCIL_SEGMENT);
  fold_segment(builder, segment.counter);
  mark_loop(build_loop_end(ir, segment), NULL, SCALAR, 1);
  build_loop_end(ir, chunk);
}

static void add_buffers(struct cpu_builder *builder) {
  struct nest *nest = builder->nest;
  bool folds = false;
  EACH (result, nest->results) {
    if (result->ordered && !tiles_holds_type(result->type))
      return; // then no GPU has the nest, and any fixed order will do
    folds |= result->ordered;
  }
  if (!folds || !tiles_has_segments(nest) || nest->wavefront)
    return;
  builder->buffers = state_new(nest);
  struct partial *identity = state_identity(nest);
  for (int i = 0; i < 2 * nest->results.count; i++) {
    if (!nest->results.items[i / 2]->ordered || !*state_member(identity, i))
      continue;
    LLVMTypeRef type =
        LLVMArrayType2(LLVMTypeOf(*state_member(identity, i)), CHUNK + STENCIL_SEGMENT);
    LLVMSetAlignment(*state_member(builder->buffers, i) =
                         build_variable(builder->ir, type, "states"),
                     LINE_BYTES);
  }
}

static void start_kernel(struct cpu_builder *builder) {
  struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  for (int depth = 0; depth < nest->band; depth++) {
    builder->first[depth] = build_load_word(ir, LLVMGetParam(builder->function, FIRST), depth);
    builder->end[depth] = build_load_word(ir, LLVMGetParam(builder->function, END), depth);
  }
  for (int i = 0; i < STENCIL_SHIFTS; i++)
    builder->shifts[i] = build_load_word(ir, LLVMGetParam(builder->function, SHIFTS), i);
  builder->groups = NEW_ARRAY(nest->arena, LLVMMetadataRef, nest->loops.count);
  EACH (loop, nest->loops)
    if (loop->parallel && loop->depth >= nest->band - 1)
      builder->groups[loop_at] = bridge_new_access_group(build_context(ir));
  builder->state =
      build_variable(ir, LLVMArrayType2(build_word_type(ir), nest->state_words), "state");
  state_store(nest, state_load(nest, LLVMGetParam(builder->function, STATE), 0), builder->state, 0);
  add_buffers(builder);
}

void kernel_cpu_build(struct nest *nest, struct kernels *kernels, const char *name,
                      enum stencil_cpu_level level, bool streams) {
  LLVMBuilderRef ir = nest->builder;
  LLVMTypeRef pointer = build_pointer_type(ir);
  LLVMTypeRef types[PARAMETERS] = {pointer, pointer, pointer, pointer, pointer};
  struct cpu_builder builder = {
      .point = {.on_cpu = true,
                .invariant = load_invariant,
                .access = build_access,
                .annotate = annotate},
      .nest = nest,
      .ir = ir,
      .words = &kernels->words,
      .streams = streams,
      .vector_bytes = cpu_vector_bytes(nest->host, level),
      .function = kernels_add_function(nest, kernels->cpu, name, types, PARAMETERS)};
  point_start(&builder.point, nest, nest->band);
  start_kernel(&builder);

  struct built_loop loops[STENCIL_MAX_DEPTH];
  int outer = nest->band - 1, innermost = nest->order[outer];
  for (int place = 0; place < outer; place++) {
    int depth = nest->order[place];
    loops[place] = build_loop(ir, builder.first[depth], builder.end[depth], 1);
    builder.counters[depth] = loops[place].counter;
  }
  LLVMValueRef first = builder.first[innermost], end = builder.end[innermost];
  if (builder.buffers)
    build_folded_row(&builder, first, end);
  else if (nest->lanes->widened.count)
    build_stretches(&builder, first, end, build_widened_row, build_row);
  else
    build_stretches(&builder, first, end, streams ? build_streaming_row : build_whole_row,
                    streams ? build_unmarked_row : build_row);
  while (outer-- > 0)
    build_loop_end(ir, loops[outer]);

  if (streams) {
    ir_set_string_attribute(builder.function, CPU_STREAMS, "");
    build_intrinsic(ir, "llvm.x86.sse.sfence", 0, NULL);
  }
  state_store(nest, state_load(nest, builder.state, 0), LLVMGetParam(builder.function, STATE), 0);
  LLVMBuildRetVoid(ir);
  cpu_configure(builder.function, nest->host, level);
}
