// The loops of the probe's mask are run with their true counts. A load that moves evenly along the
// innermost is a *stream*. If the nest itself might not make it, its pages are tested once for the
// row. Where one stream is all that the probe reads, rows that follow each other in memory are
// taken as one: those of a sparse matrix are too short for vectors. Those of a graph's lists lie
// anywhere, so each ends in one masked vector, and the lanes are combined only after the last.
#include "passes/kernel/extremes.h"

#include "passes/describe/accesses.h"
#include "passes/describe/slice.h"

enum { MASKED_BYTES = 128, MOST_KIN = 32 };

// The elements of one record of a table that kin are, in bytes from the eldest's.
struct kin {
  int eldest, count;
  int64_t offsets[MOST_KIN], reach;
  bool fill; // the table has nothing else
};

struct scanner {
  struct evaluator evaluator; // first, for its callback
  LLVMValueRef (*give_invariant)(struct evaluator *, LLVMValueRef value);
  struct nest *nest;
  LLVMBuilderRef ir;
  const struct probe *probe;
  const struct interval *box;
  const struct loop *line;
  condition_list conditions; // without the tests of loops that have their true counts
  LIST(const struct access *) streams;
  int64_t kin; // how many steps of the stream each point stands for
  // If the values are just the elements of the stream, those that each step takes. They are
  // compared in their own type, after `flip` has made unsigned ones signed.
  const struct kin *elements;
  LLVMValueRef flip;
  unsigned lanes;         // of the masked vectors, or zero
  LLVMValueRef low, high; // variables
};

static const struct loop *loop_at(const struct loop *loop, int depth) {
  while (loop->depth > depth)
    loop = loop->parent;
  return loop;
}

static bool has_true_count(const struct scanner *scanner, const struct loop *loop) {
  uint32_t mask = scanner->probe->mask;
  return loop->rectangular || (loop_contains(loop, scanner->line) && mask >> loop->depth & 1 &&
                               loop->count_probe != STENCIL_NONE &&
                               !(slice_of(scanner->nest, loop->count).mask & ~mask));
}

static bool moves_along_line(const struct scanner *scanner, LLVMValueRef value) {
  return slice_of(scanner->nest, value).mask >> scanner->line->depth & 1;
}

// Whether the nest makes the load wherever these loops do.
static bool is_sure(struct evaluator *evaluator, LLVMValueRef load) {
  const struct scanner *scanner = (struct scanner *)evaluator;
  const struct access *access = nest_access(scanner->nest, load);
  LLVMBasicBlockRef block = block_of(load);
  for (const struct loop *loop = access->loop; loop; block = loop->preheader, loop = loop->parent)
    if (loop->breaks || !flow_dominates(scanner->nest->flow, block, loop->latch) ||
        !has_true_count(scanner, loop) ||
        (!loop->rectangular && slice_of(scanner->nest, load).mask >> loop->depth == 0))
      return false;
  return !scanner->nest->asserts.count && !access->subscripts.count;
}

// The form of an address that the nest surely uses cannot have wrapped, so it is the simpler.
static LLVMValueRef give(struct evaluator *evaluator, LLVMValueRef value) {
  const struct scanner *scanner = (struct scanner *)evaluator;
  const struct access *load = nest_access(scanner->nest, value);
  if (!load || !load->address || !is_sure(evaluator, value))
    return scanner->give_invariant(evaluator, value);
  LLVMValueRef address = form_build(scanner->ir, load->address, copier_callback, evaluator);
  address = LLVMBuildIntToPtr(scanner->ir, address, build_pointer_type(scanner->ir), "");
  value = LLVMBuildLoad2(scanner->ir, load->type, address, "");
  LLVMSetAlignment(value, 1);
  return value;
}

// In bytes, or zero if it is no stream.
static int64_t stride_of(const struct scanner *scanner, const struct access *load) {
  const struct form *stride = load->split.strides[scanner->line->depth];
  if (!load->address || !form_is_constant(stride) || form_constant_part(stride) < 0)
    return 0;
  EACH (term, load->split.terms)
    if (moves_along_line(scanner, term.value))
      return 0;
  return form_constant_part(stride) / scanner->kin;
}

// The loop whose points the probe is wanted at, or null if something needs more than its extremes.
static const struct loop *find_user(struct nest *nest, int probe) {
  const struct loop *user = NULL;
  EACH (loop, nest->loops)
    user = loop->count_probe == probe ? loop->parent : user;
  EACH (hazard, nest->hazards)
    user = hazard.probe == probe ? hazard.loop : user;
  EACH (access, nest->accesses)
    EACH (term, access->split.terms) {
      if (term.probe != probe)
        continue;
      if (term.is_row || (!accesses_avoids_stores(nest, access) && !nest->clauses->independent &&
                          access->array->private_index == STENCIL_NONE))
        return NULL;
      user = term.ranged ? user : access->loop;
    }
  return user;
}

static bool is_own_test(const struct scanner *scanner, struct condition condition) {
  for (const struct loop *loop = scanner->line; loop; loop = loop->parent)
    if (loop->counter && has_true_count(scanner, loop) && condition.holds &&
        condition.value == LLVMGetCondition(terminator_of(loop->header)))
      return true;
  return false;
}

static bool plan(struct scanner *scanner, struct nest *nest, int index) {
  const struct probe *probe = scanner->probe = &nest->probes.items[index];
  const struct loop *user = find_user(nest, index);
  if (!user || !probe->loads.count || !probe->mask)
    return false;
  scanner->nest = nest;
  scanner->kin = 1;
  scanner->line = loop_at(user, 31 - __builtin_clz(probe->mask));
  EACH (condition, probe->conditions)
    if (!is_own_test(scanner, condition))
      PUSH(nest->arena, scanner->conditions, condition);
  struct map seen = {0};
  EACH (load, probe->loads) {
    if (!moves_along_line(scanner, load->instruction) || map_get(&seen, load))
      continue;
    map_put(nest->arena, &seen, load, load);
    if (stride_of(scanner, load))
      PUSH(nest->arena, scanner->streams, load);
    else if (!is_sure(&scanner->evaluator, load->instruction))
      return false;
  }
  return scanner->streams.count;
}

// The load that a subscript is, but for an extension; or null.
static const struct access *element_of(const struct nest *nest, const struct probe *probe) {
  LLVMValueRef value = probe->value;
  if (value && (opcode_of(value) == LLVMZExt || opcode_of(value) == LLVMSExt))
    value = operand(value, 0);
  const struct access *load = value && is_integer(value) ? nest_access(nest, value) : NULL;
  return load && load->address ? load : NULL;
}

// If two probes are the same function of elements that lie side by side, and subscripts of one
// array, sets the bytes from the first element to the second.
static bool are_kin(struct nest *nest, int first, int second, int64_t *distance) {
  const struct probe *probes[] = {&nest->probes.items[first], &nest->probes.items[second]};
  const struct access *a = element_of(nest, probes[0]), *b = element_of(nest, probes[1]);
  if (!b || a->array != b->array || a->type != b->type || probes[0]->mask != probes[1]->mask ||
      block_of(a->instruction) != block_of(b->instruction) ||
      a->subscripts.count != b->subscripts.count ||
      opcode_of(probes[0]->value) != opcode_of(probes[1]->value) ||
      LLVMTypeOf(probes[0]->value) != LLVMTypeOf(probes[1]->value))
    return false;
  const struct form *difference = form_add(&nest->forms, b->address, -1, a->address);
  *distance = form_constant_part(difference);
  const struct array *arrays[2] = {0};
  const struct form *factors[2] = {0};
  for (int side = 0; side < 2 && form_is_constant(difference); side++) {
    int index = side ? second : first;
    struct scanner scanner = {0};
    if (!plan(&scanner, nest, index) || scanner.conditions.count || scanner.streams.count != 1 ||
        scanner.streams.items[0] != (side ? b : a))
      return false;
    EACH (access, nest->accesses)
      EACH (term, access->split.terms)
        if (term.probe == index && (!arrays[side] || access->array->index < arrays[side]->index))
          arrays[side] = access->array, factors[side] = term.factor;
  }
  return arrays[0] && arrays[0] == arrays[1] && factors[0] == factors[1] &&
         find_user(nest, first) == find_user(nest, second);
}

// Only the probe itself, unless all lie within one step.
static struct kin find_kin(struct nest *nest, int probe) {
  const struct probe *own = &nest->probes.items[probe];
  const struct access *load = element_of(nest, own);
  struct kin alone = {.eldest = probe, .count = 1}, kin = {.eldest = probe};
  if (!load || !own->mask)
    return alone;
  int64_t stride = accesses_constant_stride(load, 31 - __builtin_clz(own->mask));
  int64_t least = 0, distance;
  for (int other = 0; stride > load->size && other < nest->probes.count; other++) {
    if (!are_kin(nest, probe, other, &distance) || distance % load->size)
      continue;
    if (kin.count == MOST_KIN || distance <= -stride || distance >= stride)
      return alone;
    kin.offsets[kin.count++] = distance;
    if (distance < least)
      least = distance, kin.eldest = other;
  }
  uint64_t places = 0;
  for (int i = 0; i < kin.count; i++) {
    kin.offsets[i] -= least;
    kin.reach = kin.offsets[i] > kin.reach ? kin.offsets[i] : kin.reach;
    places |= kin.offsets[i] / load->size < MOST_KIN ? 1ull << kin.offsets[i] / load->size : 0;
  }
  kin.fill = stride == (int64_t)kin.count * load->size && places == (1ull << kin.count) - 1;
  return kin.reach && kin.reach < stride ? kin : alone;
}

int extremes_eldest(struct nest *nest, int probe) {
  return find_kin(nest, probe).eldest;
}

bool extremes_suit(struct nest *nest, int probe) {
  return plan(&(struct scanner){0}, nest, probe) && extremes_eldest(nest, probe) == probe;
}

static bool follows_only_from(struct nest *nest, LLVMValueRef value, LLVMValueRef load,
                              int *budget) {
  if (value == load || !slice_of(nest, value).mask)
    return true;
  if (form_is_counter(value) || opcode_of(value) == LLVMLoad || --*budget < 0)
    return false;
  value_list sources = slice_sources(nest, value);
  EACH (source, sources)
    if (!follows_only_from(nest, source, load, budget))
      return false;
  return true;
}

static bool may_join_rows(const struct scanner *scanner) {
  LLVMValueRef load = scanner->streams.items[0]->instruction;
  int budget = 64;
  bool may = scanner->streams.count == 1 && __builtin_popcount(scanner->probe->mask) > 1 &&
             (!scanner->probe->value ||
              follows_only_from(scanner->nest, scanner->probe->value, load, &budget));
  EACH (condition, scanner->conditions)
    may &= follows_only_from(scanner->nest, condition.value, load, &budget);
  return may;
}

static LLVMValueRef value_of(struct scanner *scanner, LLVMValueRef value) {
  return copier_value(&scanner->evaluator.copier, value);
}

// Makes the loads that depend on no more than these loops, so that no inner one tests their pages.
static void load_early(struct scanner *scanner, uint32_t entered) {
  EACH (load, scanner->probe->loads)
    if (!(slice_of(scanner->nest, load->instruction).mask & ~entered))
      value_of(scanner, load->instruction);
}

static LLVMTypeRef value_type(const struct scanner *scanner) {
  LLVMValueRef value = scanner->elements ? scanner->flip : scanner->probe->value;
  return value ? LLVMTypeOf(value) : build_int_type(scanner->ir);
}

static void include(const struct scanner *scanner, struct interval values) {
  struct interval all = {.low = build_load_variable(scanner->ir, scanner->low)};
  all.high = build_load_variable(scanner->ir, scanner->high);
  all = interval_join(scanner->ir, all, values);
  LLVMBuildStore(scanner->ir, all.low, scanner->low);
  LLVMBuildStore(scanner->ir, all.high, scanner->high);
}

static void build_point(struct scanner *scanner) {
  LLVMBuilderRef ir = scanner->ir;
  LLVMTypeRef type = value_type(scanner);
  LLVMValueRef value =
      scanner->probe->value ? value_of(scanner, scanner->probe->value) : LLVMConstNull(type);
  struct interval point = {value, value}, anything = interval_of_type(type);
  struct interval nothing = {anything.high, anything.low};
  EACH (condition, scanner->conditions)
    point = interval_choose(ir, value_of(scanner, condition.value),
                            condition.holds ? point : nothing, condition.holds ? nothing : point);
  include(scanner, point);
}

static LLVMValueRef load_element(const struct scanner *scanner, LLVMTypeRef type,
                                 LLVMValueRef pointer, int64_t offset) {
  LLVMBuilderRef ir = scanner->ir;
  pointer =
      build_element(ir, LLVMInt8TypeInContext(build_context(ir)), pointer, build_word(ir, offset));
  LLVMValueRef value = LLVMBuildLoad2(ir, type, pointer, "");
  LLVMSetAlignment(value, 1);
  return value;
}

static void build_elements(const struct scanner *scanner, LLVMValueRef pointer) {
  for (int i = 0; i < (scanner->elements->fill ? 1 : scanner->elements->count); i++) {
    int64_t offset = scanner->elements->fill ? 0 : scanner->elements->offsets[i];
    LLVMValueRef value = load_element(scanner, value_type(scanner), pointer, offset);
    value = build_op(scanner->ir, LLVMXor, value, scanner->flip);
    include(scanner, (struct interval){value, value});
  }
}

static LLVMValueRef in_lanes(const struct scanner *scanner, LLVMValueRef value) {
  return scanner->lanes ? build_splat(scanner->ir, scanner->lanes, value) : value;
}

// Whole vectors while more than one is left. Idle lanes of the last repeat the row's first element.
static void build_masked_row(const struct scanner *scanner, LLVMValueRef pointer,
                             LLVMValueRef count) {
  LLVMBuilderRef ir = scanner->ir;
  LLVMTypeRef type = value_type(scanner), vector = LLVMVectorType(type, scanner->lanes);
  LLVMValueRef flip = in_lanes(scanner, scanner->flip), ramp[scanner->lanes];
  LLVMValueRef whole = build_op_constant(ir, LLVMAnd, build_op_constant(ir, LLVMAdd, count, -1),
                                         -(int64_t)scanner->lanes);
  LLVMBasicBlockRef after = build_if(ir, LLVMBuildIsNotNull(ir, whole, ""), "whole");
  struct built_loop loop = build_loop(ir, build_word(ir, 0), whole, scanner->lanes);
  LLVMValueRef values =
      load_element(scanner, vector, build_element(ir, type, pointer, loop.counter), 0);
  values = build_op(ir, LLVMXor, values, flip);
  include(scanner, (struct interval){values, values});
  build_loop_end(ir, loop);
  build_fall_into(ir, after);

  for (unsigned lane = 0; lane < scanner->lanes; lane++)
    ramp[lane] = LLVMConstInt(type, lane, false);
  LLVMValueRef left = LLVMBuildTruncOrBitCast(ir, build_op(ir, LLVMSub, count, whole), type, "");
  LLVMValueRef mask =
      build_compare(ir, LLVMIntSLT, LLVMConstVector(ramp, scanner->lanes), in_lanes(scanner, left));
  values = build_masked_access(ir, vector, build_element(ir, type, pointer, whole), mask, NULL);
  values = LLVMBuildSelect(ir, mask, values,
                           in_lanes(scanner, load_element(scanner, type, pointer, 0)), "");
  values = build_op(ir, LLVMXor, values, flip);
  include(scanner, (struct interval){values, values});
}

static void test_pages(struct scanner *scanner, const struct access *stream, LLVMValueRef start,
                       LLVMValueRef count) {
  LLVMBuilderRef ir = scanner->ir;
  int64_t stride = stride_of(scanner, stream);
  int64_t reach = scanner->elements && !scanner->elements->fill ? scanner->elements->reach : 0;
  LLVMValueRef bytes = build_op_constant(ir, LLVMAdd, build_op_constant(ir, LLVMMul, count, stride),
                                         reach + stream->size - stride);
  LLVMValueRef answer = scanner->evaluator.readable(&scanner->evaluator, start, bytes);
  LLVMBasicBlockRef after = build_if(ir, LLVMBuildIsNull(ir, answer, ""), "unreadable");
  LLVMBuildRetVoid(ir);
  LLVMPositionBuilderAtEnd(ir, after);
}

// `starts` has the address of each stream at the counter `first`.
static void build_row(struct scanner *scanner, const LLVMValueRef *starts, LLVMValueRef first,
                      LLVMValueRef count) {
  LLVMBuilderRef ir = scanner->ir;
  struct copier *copier = &scanner->evaluator.copier;
  EACH (stream, scanner->streams)
    if (!is_sure(&scanner->evaluator, stream->instruction))
      test_pages(scanner, stream, starts[stream_at], count);
  LLVMValueRef pointers[scanner->streams.count];
  for (int i = 0; i < scanner->streams.count; i++)
    pointers[i] = LLVMBuildIntToPtr(ir, starts[i], build_pointer_type(ir), "");
  if (scanner->lanes) {
    build_masked_row(scanner, pointers[0], count);
    return;
  }
  struct built_loop loop = build_loop(ir, build_word(ir, 0), count, 1);
  copier_set(copier, scanner->line->counter, LLVMBuildNSWAdd(ir, first, loop.counter, ""));
  EACH (stream, scanner->streams) {
    LLVMTypeRef step = LLVMArrayType2(LLVMInt8TypeInContext(build_context(ir)),
                                      (uint64_t)stride_of(scanner, stream));
    LLVMValueRef pointer = build_element(ir, step, pointers[stream_at], loop.counter);
    if (scanner->elements)
      build_elements(scanner, pointer);
    else
      copier_set(copier, stream->instruction, load_element(scanner, stream->type, pointer, 0));
  }
  if (!scanner->elements)
    build_point(scanner);
  build_loop_end(ir, loop);
}

// The rows that have been joined so far: variables for their first address and their points.
struct run {
  LLVMValueRef start, count;
};

static LLVMValueRef load_word(LLVMBuilderRef ir, LLVMValueRef variable) {
  return LLVMBuildLoad2(ir, build_word_type(ir), variable, "");
}

static void build_run(struct scanner *scanner, const struct run *run) {
  LLVMBuilderRef ir = scanner->ir;
  LLVMValueRef start = load_word(ir, run->start), count = load_word(ir, run->count);
  LLVMBasicBlockRef after = build_if(ir, LLVMBuildIsNotNull(ir, count, ""), "run");
  evaluator_start(&scanner->evaluator, scanner->nest);
  load_early(scanner, 0);
  build_row(scanner, &start, build_word(ir, 0), count);
  build_fall_into(ir, after);
}

static void build_line(struct scanner *scanner, const struct run *run, LLVMValueRef first,
                       LLVMValueRef end) {
  LLVMBuilderRef ir = scanner->ir;
  LLVMValueRef starts[scanner->streams.count];
  LLVMValueRef count =
      build_op_constant(ir, LLVMMul, build_op(ir, LLVMSub, end, first), scanner->kin);
  copier_set(&scanner->evaluator.copier, scanner->line->counter, first);
  EACH (stream, scanner->streams)
    starts[stream_at] = form_build(ir, stream->address, copier_callback, &scanner->evaluator);
  if (!run) {
    build_row(scanner, starts, first, count);
    return;
  }
  LLVMValueRef bytes = build_op_constant(ir, LLVMMul, load_word(ir, run->count),
                                         stride_of(scanner, scanner->streams.items[0]));
  LLVMValueRef next = build_op(ir, LLVMAdd, load_word(ir, run->start), bytes);
  LLVMBasicBlockRef after = build_if(ir, build_compare(ir, LLVMIntNE, next, starts[0]), "apart");
  build_run(scanner, run);
  LLVMBuildStore(ir, starts[0], run->start);
  LLVMBuildStore(ir, build_word(ir, 0), run->count);
  build_fall_into(ir, after);
  LLVMBuildStore(ir, build_op(ir, LLVMAdd, load_word(ir, run->count), count), run->count);
}

static void build_loops(struct scanner *scanner, const struct run *run, int depth) {
  LLVMBuilderRef ir = scanner->ir;
  while (!(scanner->probe->mask >> depth & 1))
    depth++;
  load_early(scanner, (1u << depth) - 1);
  const struct loop *loop = loop_at(scanner->line, depth);
  LLVMValueRef first = scanner->box[depth].low;
  LLVMValueRef end = build_op_constant(ir, LLVMAdd, scanner->box[depth].high, 1);
  if (!loop->rectangular && has_true_count(scanner, loop))
    end = build_intrinsic(ir, "llvm.umin", VALUES(end, value_of(scanner, loop->count)));
  LLVMBasicBlockRef after = build_if(ir, build_compare(ir, LLVMIntSLT, first, end), "points");
  if (loop == scanner->line) {
    build_line(scanner, run, first, end);
  } else {
    struct built_loop built = build_loop(ir, first, end, 1);
    copier_set(&scanner->evaluator.copier, loop->counter, built.counter);
    build_loops(scanner, run, depth + 1);
    build_loop_end(ir, built);
  }
  build_fall_into(ir, after);
}

static LLVMValueRef new_variable(LLVMBuilderRef ir, LLVMValueRef value) {
  LLVMValueRef variable = build_variable(ir, LLVMTypeOf(value), "");
  LLVMBuildStore(ir, value, variable);
  return variable;
}

static void plan_elements(struct scanner *scanner, const struct kin *kin, int narrowest_masked) {
  const struct access *load = element_of(scanner->nest, scanner->probe);
  if (scanner->conditions.count || scanner->streams.count != 1 || scanner->streams.items[0] != load)
    return;
  bool is_unsigned = opcode_of(scanner->probe->value) == LLVMZExt;
  scanner->elements = kin;
  scanner->kin = kin->fill ? kin->count : 1;
  scanner->flip = is_unsigned ? interval_of_type(load->type).low : LLVMConstNull(load->type);
  if (load->size >= narrowest_masked && stride_of(scanner, load) == load->size &&
      (int)bits_of(load->instruction) == 8 * load->size)
    scanner->lanes = MASKED_BYTES / (unsigned)load->size;
}

static LLVMValueRef build_result(const struct scanner *scanner, LLVMValueRef variable,
                                 const char *reduction) {
  LLVMBuilderRef ir = scanner->ir;
  LLVMValueRef value = build_load_variable(ir, variable);
  if (scanner->lanes)
    value = build_intrinsic(ir, reduction, VALUES(value));
  if (scanner->elements)
    value = LLVMBuildIntCast2(ir, build_op(ir, LLVMXor, value, scanner->flip),
                              LLVMTypeOf(scanner->probe->value), LLVMIsNull(scanner->flip), "");
  return LLVMBuildSExtOrBitCast(ir, value, build_word_type(ir), "");
}

struct interval extremes_build(const struct evaluator *evaluator, int probe,
                               const struct interval *box, int narrowest_masked) {
  struct nest *nest = evaluator->nest;
  LLVMBuilderRef ir = nest->builder;
  struct scanner scanner = {.evaluator = *evaluator, .ir = ir, .box = box};
  scanner.evaluator.is_sure = is_sure;
  scanner.give_invariant = evaluator->given;
  scanner.evaluator.given = give;
  plan(&scanner, nest, probe);
  struct kin kin = find_kin(nest, probe);
  plan_elements(&scanner, &kin, narrowest_masked);
  struct interval anything = interval_of_type(value_type(&scanner));
  scanner.low = new_variable(ir, in_lanes(&scanner, anything.high));
  scanner.high = new_variable(ir, in_lanes(&scanner, anything.low));
  struct run run = {.start = new_variable(ir, build_word(ir, 0))};
  run.count = new_variable(ir, build_word(ir, 0));
  bool joins = may_join_rows(&scanner);
  build_loops(&scanner, joins ? &run : NULL, 0);
  if (joins)
    build_run(&scanner, &run);
  struct interval all;
  all.low = build_result(&scanner, scanner.low, "llvm.vector.reduce.smin");
  all.high = build_result(&scanner, scanner.high, "llvm.vector.reduce.smax");
  return all;
}
