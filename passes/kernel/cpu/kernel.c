// The CPU kernel: the band's loops, in the planned order, around one point. The runtime has checked
// that the points are independent, so the accesses are marked parallel and LLVM vectorises without
// checks of its own.
#include "passes/kernel/cpu/kernel.h"

#include "passes/describe/accesses.h"
#include "passes/kernel/cpu/builder.h"
#include "passes/kernel/cpu/narrow.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/pointers.h"
#include "passes/plan/blocks.h"
#include "passes/plan/lanes.h"
#include "passes/plan/pairs.h"
#include "passes/plan/turned.h"
#include "passes/support/bridge.h"

enum parameter { WORDS, FIRST, END, STATE, SHIFTS, PARAMETERS };
enum { WHOLE_BLOCKS = STENCIL_PAIRS | STENCIL_SHORTCUTS }; // the variants that take only those

static LLVMValueRef load_invariant(struct point_builder *point, LLVMValueRef value) {
  struct cpu_builder *builder = (struct cpu_builder *)point;
  return build_load_value(builder->ir, LLVMTypeOf(value), builder->word_list,
                          words_for_value(builder->words, value));
}

void cpu_mark_parallel(const struct cpu_builder *builder, LLVMValueRef instruction,
                       const struct loop *loop, int outermost) {
  LLVMMetadataRef groups[STENCIL_MAX_DEPTH];
  size_t count = 0;
  if (loop->depth < builder->nest->band)
    loop = builder->nest->loops.items[builder->nest->band - 1];
  for (; loop && loop->depth >= outermost; loop = loop->parent)
    if (builder->groups[loop->index])
      groups[count++] = builder->groups[loop->index];
  if (count)
    ir_set_node(instruction, "llvm.access.group", groups, count);
}

// Rows are often short, and a stencil has enough independent work in one vector of points; so loops
// are not unrolled, which would leave more to a scalar remainder.
void cpu_mark_loop(LLVMValueRef branch, LLVMMetadataRef group, unsigned width, unsigned vectors) {
  LLVMContextRef context = context_of(branch);
  LLVMMetadataRef properties[4] = {
      ir_loop_property(context, "llvm.loop.unroll.disable", NULL),
      ir_loop_property(context, "llvm.loop.interleave.count", ir_number(context, (int)vectors))};
  unsigned count = 2;
  if (group)
    properties[count++] = ir_loop_property(context, "llvm.loop.parallel_accesses", group);
  if (width != ANY_WIDTH)
    properties[count++] =
        ir_loop_property(context, "llvm.loop.vectorize.width", ir_number(context, (int)width));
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
  if (lanes_has_long_run(builder->nest, loop, loop->depth))
    cpu_mark_loop(instruction, NULL, SCALAR, 1);
  else if (builder->groups[loop->index])
    cpu_mark_loop(instruction, builder->groups[loop->index],
                  builder->nest->is_huge ? SCALAR : ANY_WIDTH, 1);
}

static LLVMValueRef build_moved(LLVMBuilderRef ir, LLVMValueRef pointer, LLVMValueRef bytes) {
  return LLVMBuildGEPWithNoWrapFlags(ir, LLVMInt8TypeInContext(build_context(ir)), pointer, &bytes,
                                     1, "", LLVMGEPFlagNUSW);
}

LLVMValueRef cpu_build_shifted(const struct cpu_builder *builder, const struct array *array,
                               LLVMValueRef word) {
  if (array->private_index != STENCIL_NONE)
    word = build_op(builder->ir, LLVMAdd, word, builder->shifts[array->private_index]);
  else if (array_is_shifted(array))
    word =
        build_op(builder->ir, LLVMAdd, word, builder->shifts[STENCIL_MAX_PRIVATE + array->index]);
  return LLVMBuildIntToPtr(builder->ir, word, build_pointer_type(builder->ir), "");
}

// A pointer that LLVM can follow: the array's base or its row, plus an offset.
LLVMValueRef cpu_build_pointer(struct cpu_builder *builder, const struct access *access,
                               bool is_valid) {
  struct forms *forms = &builder->nest->forms;
  LLVMValueRef base = access->address ? access->array->base : NULL;
  EACH (term, access->split.terms)
    if (access->address && term.is_row && form_equals(term.factor, 1))
      base = term.value;
  if (!base)
    base = address_word(ir_address(access->instruction));
  struct access rest = *access;
  rest.address = access->address && pointers_source(base)
                     ? form_add(forms, access->address, -1, form_of(forms, base, NULL))
                     : NULL;
  LLVMValueRef word = rest.address ? copier_value(&builder->point.copier, base)
                                   : point_address(&builder->point, access);
  LLVMValueRef pointer = cpu_build_shifted(builder, access->array, word);
  if (!rest.address)
    return pointer;
  pointer = build_moved(builder->ir, pointer, point_address(&builder->point, &rest));
  if (!is_valid)
    bridge_drop_poison_flags(pointer);
  return pointer;
}

// LLVM would carry a load that moves along the row over to the next point, if it knew that memory
// stays the same. That costs shuffles, and hides the range of a pixel.
static bool may_hoist(struct nest *nest, const struct access *access) {
  return access->loop->depth != nest->band - 1 || nest->loops.count > nest->band ||
         !(accesses_mask(nest, access) >> nest->plan->order[nest->band - 1] & 1);
}

LLVMValueRef cpu_build_marked(struct cpu_builder *builder, const struct access *access,
                              LLVMValueRef pointer, LLVMTypeRef type, LLVMValueRef stored) {
  LLVMValueRef copy = stored ? LLVMBuildStore(builder->ir, stored, pointer)
                             : LLVMBuildLoad2(builder->ir, type, pointer, "");
  LLVMSetAlignment(copy, LLVMGetAlignment(access->instruction));
  if (plan_for(builder->nest, access)->frozen && !stored && may_hoist(builder->nest, access))
    ir_set_node(copy, "invariant.load", NULL, 0);
  cpu_mark_parallel(builder, copy, access->loop,
                    access->array->private_index == STENCIL_NONE ? 0 : builder->nest->band);
  // The lanes of a widened row do not move along an inner loop.
  if (plan_for(builder->nest, access)->prefetch &&
      (!cpu_block_lanes(builder) || builder->nest->plan->blocks->prefetches) &&
      (type == access->type || access->loop->depth < builder->nest->band))
    cpu_mark_prefetch(copy, plan_for(builder->nest, access)->prefetch);
  if (builder->bypass_address && access == builder->nest->plan->bypassing)
    *builder->bypass_address = pointer;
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
  LLVMValueRef pointer = cpu_build_pointer(builder, access, true);
  if (builder->element && plan->is_flat)
    pointer = build_moved(ir, pointer,
                          LLVMBuildNSWMul(ir, builder->element, build_word(ir, access->size), ""));
  EACH (later, nest->accesses) {
    plan = &nest->plan->lanes->accesses[later_at];
    if (plan->beside != access || !is_early(builder, plan))
      continue;
    LLVMValueRef load = cpu_build_marked(
        builder, later, build_moved(ir, pointer, build_word(ir, plan->offset)), later->type, NULL);
    LLVMSetAlignment(load, 1);
  }
  return cpu_build_marked(builder, access, pointer, type, stored);
}

static void start_kernel(struct cpu_builder *builder) {
  struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  bool takes_rows = nest->is_interchanged && nest->plan->is_turned; // which no box holds
  for (int depth = 0; depth < nest->band - takes_rows; depth++) {
    builder->first[depth] = build_load_word(ir, LLVMGetParam(builder->function, FIRST), depth);
    builder->end[depth] = build_load_word(ir, LLVMGetParam(builder->function, END), depth);
  }
  if (takes_rows) {
    builder->first[1] = build_word(ir, 0);
    builder->end[1] = load_invariant(&builder->point, nest->loops.items[1]->count);
  }
  for (int i = 0; i < STENCIL_SHIFTS; i++)
    builder->shifts[i] = build_load_word(ir, LLVMGetParam(builder->function, SHIFTS), i);
  builder->groups = NEW_ARRAY(nest->arena, LLVMMetadataRef, nest->loops.count);
  EACH (loop, nest->loops)
    if ((loop->parallel || takes_rows) && loop->depth >= nest->band - 1)
      builder->groups[loop_at] = bridge_new_access_group(build_context(ir));
  builder->point.errors = errors_build_start(nest);
  if (builder->drops)
    return;
  builder->state =
      build_variable(ir, LLVMArrayType2(build_word_type(ir), nest->state_words), "state");
  result_state_store(nest, result_state_load(nest, LLVMGetParam(builder->function, STATE), 0),
                     builder->state, 0);
  cpu_add_buffers(builder);
  if (nest->term_bytes)
    cpu_start_terms(builder, LLVMGetParam(builder->function, STATE));
}

// Makes the box one row, if every access goes on from the end of a row to the start of the next.
static void join_rows(struct cpu_builder *builder) {
  struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  int rows = nest->plan->order[nest->band - 2], columns = nest->plan->order[nest->band - 1];
  LLVMValueRef *first = builder->first, *end = builder->end, joins = build_truth(ir, true);
  LLVMValueRef length = build_op(ir, LLVMSub, end[columns], first[columns]);
  EACH (access, nest->accesses) {
    LLVMValueRef row =
        build_op(ir, LLVMMul, length, point_form(&builder->point, access->split.strides[columns]));
    joins = build_op(ir, LLVMAnd, joins,
                     build_compare(ir, LLVMIntEQ, row,
                                   point_form(&builder->point, access->split.strides[rows])));
  }
  LLVMValueRef points =
      build_op(ir, LLVMMul, length, build_op(ir, LLVMSub, end[rows], first[rows]));
  end[columns] =
      LLVMBuildSelect(ir, joins, build_op(ir, LLVMAdd, first[columns], points), end[columns], "");
  end[rows] =
      LLVMBuildSelect(ir, joins, build_op_constant(ir, LLVMAdd, first[rows], 1), end[rows], "");
}

// A vector that crosses two cache lines costs double.
static void align_local_arrays(const struct cpu_builder *builder) {
  EACH_INSTRUCTION (array, builder->nest->forms.entry) {
    LLVMValueRef copy = map_get(&builder->point.copier.copies, array);
    if (opcode_of(array) == LLVMAlloca && copy && LLVMGetAlignment(copy) < LINE_BYTES &&
        ir_size_of(builder->nest->module, LLVMGetAllocatedType(array)) >= 4 * LINE_BYTES)
      LLVMSetAlignment(copy, LINE_BYTES);
  }
}

static void hand_on_turned(struct cpu_builder *builder, LLVMValueRef kernel) {
  LLVMBuilderRef ir = builder->ir;
  int last = builder->nest->band - 1;
  LLVMValueRef count = build_op(ir, LLVMSub, builder->end[last], builder->first[last]);
  LLVMValueRef suits =
      builder->nest->is_interchanged
          ? build_compare(ir, LLVMIntSGE, count, build_word(ir, FEWEST_TURNED_COLUMNS))
          : build_compare(ir, LLVMIntSLE, count, build_word(ir, MOST_TURNED_CHANNELS));
  if (builder->nest->is_interchanged) // a kernel's loops run at least once
    suits = build_op(
        ir, LLVMAnd, suits,
        LLVMBuildIsNotNull(
            ir, load_invariant(&builder->point, builder->nest->loops.items[1]->count), ""));
  LLVMValueRef arguments[PARAMETERS];
  LLVMGetParams(builder->function, arguments);
  LLVMBasicBlockRef after = build_if(ir, suits, "turned");
  LLVMBuildCall2(ir, LLVMGlobalGetValueType(kernel), kernel, arguments, PARAMETERS, "");
  LLVMBuildRetVoid(ir);
  LLVMPositionBuilderAtEnd(ir, after);
}

static void lean_if_asked(struct cpu_builder *builder) {
  LLVMBuilderRef ir = builder->ir;
  LLVMValueRef own = builder->state;
  LLVMBasicBlockRef upright =
      build_if(ir, LLVMBuildIsNotNull(ir, builder->shifts[STENCIL_LAG], ""), "leaning");
  builder->state = LLVMGetParam(builder->function, STATE);
  cpu_build_leaning(builder, load_invariant(&builder->point, builder->nest->loops.items[1]->count));
  builder->state = own;
  errors_build_end(builder->nest, builder->point.errors);
  LLVMBuildRetVoid(ir);
  LLVMPositionBuilderAtEnd(ir, upright);
}

static void build_loops(struct cpu_builder *builder) {
  struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  struct built_loop loops[STENCIL_MAX_DEPTH];
  bool has_blocks = cpu_block_lanes(builder) && blocks_joins(nest, builder->vector_bytes);
  int outer = has_blocks ? nest->plan->blocks->joined : nest->band - 1;
  int innermost = nest->plan->order[nest->band - 1];
  for (int place = 0; place < outer; place++) {
    int depth = nest->plan->order[place];
    loops[place] = build_loop(ir, builder->first[depth], builder->end[depth], 1);
    builder->counters[depth] = loops[place].counter;
  }
  if (has_blocks)
    cpu_build_blocks(builder);
  else
    (builder->buffers || builder->terms ? cpu_build_folded_row : cpu_build_row)(
        builder, builder->first[innermost], builder->end[innermost]);
  while (outer-- > 0)
    build_loop_end(ir, loops[outer]);
}

static void build_pairs(struct cpu_builder *first) {
  const struct pairs *pairs = first->nest->plan->pairs;
  struct cpu_builder second = *first;
  second.nest = pairs->second;
  second.words = pairs->words ? pairs->words : first->words;
  for (int depth = 0; depth < 2; depth++)
    second.first[depth] =
        build_load_word(first->ir, LLVMGetParam(first->function, FIRST), 2 + depth);
  second.word_list = LLVMGetParam(first->function, STATE);
  second.copies = (struct map){0};
  point_start(&second.point, second.nest, second.nest->band);
  cpu_build_pairs(first, &second);
}

// `turned` is null, or the kernel of turned.h.
static LLVMValueRef build_kernel(struct nest *nest, struct kernels *kernels, const char *name,
                                 enum stencil_cpu_level level, enum stencil_variant_flag flags,
                                 LLVMValueRef turned) {
  bool bypasses = flags & STENCIL_BYPASSES;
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
      .bypasses = bypasses,
      .is_paired = flags & STENCIL_PAIRS,
      .drops = flags & (STENCIL_DROPS | WHOLE_BLOCKS),
      .vector_bytes = cpu_level_of(nest->host, level)->vector_bytes,
      .narrowest_masked = cpu_level_of(nest->host, level)->narrowest_masked,
      .function = build_new_function(nest->builder, kernels->cpu, name, NULL, PARAMETERS, types)};
  builder.word_list = LLVMGetParam(builder.function, WORDS);
  point_start(&builder.point, nest, nest->band);
  start_kernel(&builder);
  if (turned)
    hand_on_turned(&builder, turned);
  if (nest->plan->joins_rows && !(flags & WHOLE_BLOCKS))
    join_rows(&builder);

  if (nest->plan->leans)
    lean_if_asked(&builder);
  if (flags == STENCIL_SHORTCUTS)
    cpu_build_shortcuts(&builder, LLVMGetParam(builder.function, STATE));
  else
    (flags == STENCIL_PAIRS ? build_pairs : build_loops)(&builder);
  align_local_arrays(&builder);

  if (bypasses) {
    ir_set_string_attribute(builder.function, CPU_BYPASSES, "");
    build_intrinsic(ir, arch.store_fence, 0, NULL);
  }
  if (!builder.drops)
    result_state_store(nest, result_state_load(nest, builder.state, 0),
                       LLVMGetParam(builder.function, STATE), 0);
  if (builder.terms)
    cpu_end_terms(&builder);
  errors_build_end(nest, builder.point.errors);
  LLVMBuildRetVoid(ir);
  ir_set_string_attribute(
      builder.function, CPU_LANES,
      arena_print(nest->arena, "%d",
                  cpu_widens(&builder) ? cpu_widened_lanes(&builder) : cpu_block_lanes(&builder)));
  if (nest->plan->divides_as_reals)
    ir_set_string_attribute(builder.function, NARROW_QUOTIENTS, "");
  // Each point waits for the one before, and to pair its operations would make that take longer.
  if (nest->wavefront && nest->loops.count == nest->band)
    ir_add_attribute(builder.function, "noimplicitfloat", 0);
  cpu_configure(builder.function, nest->host, level);
  return builder.function;
}

void kernel_cpu_build(struct nest *nest, struct kernels *kernels, const char *name,
                      enum stencil_cpu_level level, enum stencil_variant_flag flags) {
  struct plan *plan = nest->plan;
  LLVMValueRef turned = NULL;
  if (plan->turned && !(flags & (STENCIL_BYPASSES | WHOLE_BLOCKS)) &&
      cpu_level_of(nest->host, level)->narrowest_masked <= (int)sizeof(float)) {
    turned_enter(nest, plan->turned);
    turned = build_kernel(nest, kernels, arena_print(nest->arena, "%s_turned", name), level, flags,
                          NULL);
    ir_add_attribute(turned, "noinline", 0);
    turned_leave(nest, plan);
  }
  build_kernel(nest, kernels, name, level, flags, turned);
}
