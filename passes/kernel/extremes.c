// The loops of the probe's mask are run with their true counts. A load that moves evenly along the
// innermost is a *stream*. If the nest itself might not make it, its pages are tested once for the
// row. Where one stream is all that the probe reads, rows that follow each other in memory are
// taken as one: those of a sparse matrix are too short for vectors.
#include "passes/kernel/extremes.h"

#include "passes/describe/accesses.h"
#include "passes/describe/slice.h"

struct scanner {
  struct evaluator evaluator; // first, for its callback
  struct nest *nest;
  LLVMBuilderRef ir;
  const struct probe *probe;
  const struct interval *box;
  const struct loop *line;
  condition_list conditions; // without the tests of loops that have their true counts
  LIST(const struct access *) streams;
  int64_t kin;            // how many elements of the stream each point stands for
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
static const struct loop *find_user(const struct nest *nest, int probe) {
  const struct loop *user = NULL;
  EACH (loop, nest->loops)
    user = loop->count_probe == probe ? loop->parent : user;
  EACH (hazard, nest->hazards)
    user = hazard.probe == probe ? hazard.loop : user;
  EACH (access, nest->accesses)
    EACH (term, access->split.terms) {
      if (term.probe != probe)
        continue;
      if (term.is_row ||
          (access->array->is_written && access->array->private_index == STENCIL_NONE))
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
  if (!user || !probe->loads.count || !probe_is_dense(nest, probe))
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

// Returns how many they are, with the probe itself. They must leave no gap in their table.
static int64_t find_kin(struct nest *nest, int probe, int *eldest) {
  enum { MOST_KIN = 32 };
  const struct probe *own = &nest->probes.items[probe];
  const struct access *load = element_of(nest, own);
  *eldest = probe;
  if (!load || !own->mask)
    return 1;
  int64_t stride = accesses_constant_stride(load, 31 - __builtin_clz(own->mask));
  int64_t count = stride / load->size, least = 0, distance;
  if (count < 2 || count > MOST_KIN || stride % load->size)
    return 1;
  uint64_t places = 0;
  int first = probe;
  for (int other = 0; other < nest->probes.count; other++) {
    if (!are_kin(nest, probe, other, &distance) || distance % load->size)
      continue;
    if (distance <= -stride || distance >= stride)
      return 1;
    places |= (uint64_t)1 << (MOST_KIN + distance / load->size);
    if (distance < least)
      least = distance, first = other;
  }
  if (places >> (MOST_KIN + least / load->size) != ((uint64_t)1 << count) - 1)
    return 1;
  *eldest = first;
  return count;
}

int extremes_eldest(struct nest *nest, int probe) {
  int eldest;
  find_kin(nest, probe, &eldest);
  return eldest;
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
  LLVMValueRef value = scanner->probe->value;
  return value ? LLVMTypeOf(value) : build_int_type(scanner->ir);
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
  struct interval all = {.low = LLVMBuildLoad2(ir, type, scanner->low, "")};
  all.high = LLVMBuildLoad2(ir, type, scanner->high, "");
  all = interval_join(ir, all, point);
  LLVMBuildStore(ir, all.low, scanner->low);
  LLVMBuildStore(ir, all.high, scanner->high);
}

static void test_pages(struct scanner *scanner, const struct access *stream, LLVMValueRef start,
                       LLVMValueRef count) {
  LLVMBuilderRef ir = scanner->ir;
  int64_t stride = stride_of(scanner, stream);
  LLVMValueRef bytes = build_op_constant(ir, LLVMAdd, build_op_constant(ir, LLVMMul, count, stride),
                                         stream->size - stride);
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
  struct built_loop loop = build_loop(ir, build_word(ir, 0), count, 1);
  copier_set(copier, scanner->line->counter, LLVMBuildNSWAdd(ir, first, loop.counter, ""));
  EACH (stream, scanner->streams) {
    LLVMTypeRef step = LLVMArrayType2(LLVMInt8TypeInContext(build_context(ir)),
                                      (uint64_t)stride_of(scanner, stream));
    LLVMValueRef value = LLVMBuildLoad2(
        ir, stream->type, build_element(ir, step, pointers[stream_at], loop.counter), "");
    LLVMSetAlignment(value, 1);
    copier_set(copier, stream->instruction, value);
  }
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

struct interval extremes_build(const struct evaluator *evaluator, int probe,
                               const struct interval *box) {
  struct nest *nest = evaluator->nest;
  LLVMBuilderRef ir = nest->builder;
  struct scanner scanner = {.evaluator = *evaluator, .ir = ir, .box = box};
  scanner.evaluator.is_sure = is_sure;
  plan(&scanner, nest, probe);
  scanner.kin = find_kin(nest, probe, &(int){0});
  LLVMTypeRef type = value_type(&scanner), word = build_word_type(ir);
  scanner.low = new_variable(ir, interval_of_type(type).high);
  scanner.high = new_variable(ir, interval_of_type(type).low);
  struct run run = {.start = new_variable(ir, build_word(ir, 0))};
  run.count = new_variable(ir, build_word(ir, 0));
  bool joins = may_join_rows(&scanner);
  build_loops(&scanner, joins ? &run : NULL, 0);
  if (joins)
    build_run(&scanner, &run);
  struct interval all;
  all.low = LLVMBuildSExtOrBitCast(ir, LLVMBuildLoad2(ir, type, scanner.low, ""), word, "");
  all.high = LLVMBuildSExtOrBitCast(ir, LLVMBuildLoad2(ir, type, scanner.high, ""), word, "");
  return all;
}
