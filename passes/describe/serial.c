// A term follows the web through the same phis and selects. So a point that skips an update, or
// drops its value, gives a term that changes nothing.
#include "passes/describe/serial.h"

#include "passes/describe/result_web.h"
#include "passes/normalise/maths.h"

// With fewer for each point, the original loop hides them behind the latency of its updates.
enum { LEAST_OPERATIONS = 2 };

static int running_operand(const struct result *result, LLVMValueRef update) {
  int which = 0;
  count_members(result, update, 0, &which);
  return which;
}

// As for `s += x` with a float s and a double x, a wider update must stand between two conversions.
static bool has_plain_types(const struct result *result) {
  LLVMTypeRef wide = NULL;
  EACH (member, result->members) {
    if (LLVMTypeOf(member) == result->type)
      continue;
    if (wide && wide != LLVMTypeOf(member))
      return false;
    wide = LLVMTypeOf(member);
    if (is_update(result, member) &&
        !is_extension(operand(member, running_operand(result, member))))
      return false;
  }
  return true;
}

static bool has_other_work(const struct nest *nest, const struct result *result) {
  int operations = 0;
  EACH (array, nest->arrays)
    if (array->is_written)
      return true;
  EACH (other, nest->results)
    if (other->kind != RESULT_SERIAL && other->kind != RESULT_LAST)
      return true;
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (instruction, block) {
      LLVMOpcode opcode = opcode_of(instruction);
      if (!nest_loop_of(nest, block))
        continue;
      if (in_web(result, instruction))
        operations += ir_calls(instruction, "llvm.fma");
      else if (opcode == LLVMFDiv || ir_calls(instruction, "llvm.sqrt") ||
               maths_is_call(instruction))
        return true;
      else
        operations +=
            opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul ||
            (LLVMIsAIntrinsicInst(instruction) && LLVMCanValueUseFastMathFlags(instruction));
    }
  return operations >= LEAST_OPERATIONS || nest->loops.count > nest->band;
}

bool serial_is_worthwhile(const struct nest *nest, const struct result *result) {
  EACH (update, result->updates)
    if (nest_loop_of(nest, block_of(update))->depth >= nest->band)
      return false;
  return !nest->needs_clauses && has_plain_types(result) && has_other_work(nest, result);
}

static LLVMValueRef build_term(struct nest *nest, const struct result *result, struct result *term,
                               LLVMValueRef member) {
  LLVMBuilderRef ir = nest->builder;
  LLVMValueRef value = map_get(&term->web, member);
  if (value)
    return value;
  if (member == term->feeds)
    return operand(member, term->place);
  if (!is_choice(member))
    return build_term(nest, result, term, operand(member, running_operand(result, member)));
  if (opcode_of(member) == LLVMSelect) {
    LLVMValueRef yes = build_term(nest, result, term, operand(member, 1));
    LLVMValueRef no = build_term(nest, result, term, operand(member, 2));
    build_before(ir, member);
    value = LLVMBuildSelect(ir, operand(member, 0), yes, no, "");
    map_put(nest->arena, &term->web, member, value);
    return value;
  }
  build_before(ir, member);
  value = LLVMBuildPhi(ir, term->type, "term");
  map_put(nest->arena, &term->web, member, value);
  for (unsigned i = 0; i < LLVMCountIncoming(member); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(member, i);
    ir_add_incoming(value,
                    from == nest_root(nest)->preheader
                        ? term->identity
                        : build_term(nest, result, term, operand(member, (int)i)),
                    from);
  }
  return value;
}

static double idle_term(LLVMValueRef update, int place) {
  LLVMOpcode opcode = opcode_of(update);
  if (opcode == LLVMFSub)
    return 0.0;
  return opcode == LLVMFMul || (opcode == LLVMCall && place == 1) ? 1.0 : -0.0;
}

static void add_term(struct nest *nest, const struct result *result, LLVMValueRef update,
                     int place) {
  struct result *term = NEW(nest->arena, struct result);
  *term = (struct result){.kind = RESULT_TERM,
                          .type = LLVMTypeOf(update),
                          .identity = LLVMConstReal(LLVMTypeOf(update), idle_term(update, place)),
                          .feeds = update,
                          .place = place};
  term->phi = build_term(nest, result, term, result->phi);
  term->web = (struct map){0};
  nest->term_bytes += (int)LLVMABISizeOfType(LLVMGetModuleDataLayout(nest->module), term->type);
  PUSH(nest->arena, nest->results, term);
}

void serial_add_terms(struct nest *nest, struct result *result) {
  value_list updates = {0};
  for (int i = 0; i < flow_block_count(nest->flow); i++)
    EACH_INSTRUCTION (instruction, flow_block(nest->flow, i))
      if (in_web(result, instruction) && is_update(result, instruction))
        PUSH(nest->arena, updates, instruction);
  result->updates = updates;
  EACH (update, updates)
    for (int place = 0; place < 2; place++)
      if (!in_web(result, operand(update, place)))
        add_term(nest, result, update, place);
  // An idle term would turn a zero's sign when rounding down, and flush a subnormal number.
  EACH (member, result->members)
    nest->assumes_rounding |= is_choice(member) && LLVMGetNumOperands(member) > 1 &&
                              nest_loop_of(nest, block_of(member))->header != block_of(member);
  nest->ordered = true;
}
