#include "passes/emit/rules.h"

#include "passes/describe/result_web.h"

#include <math.h>

struct deriver {
  struct nest *nest;
  const struct words *words;
  const int *entries;
  rule_list rules;
  struct map known; // for a value, one more than the index of its rule
};

static int add(struct deriver *deriver, LLVMValueRef value, enum stencil_rule_kind kind, int first,
               int second) {
  PUSH(deriver->nest->arena, deriver->rules,
       {kind, kind_of(value) == LLVMDoubleTypeKind, (int16_t)first, (int16_t)second, 0});
  return deriver->rules.count - 1;
}

static int add_constant(struct deriver *deriver, LLVMValueRef value, double constant) {
  int rule = add(deriver, value, STENCIL_RULE_CONSTANT, 0, 0);
  deriver->rules.items[rule].constant = fabs(constant);
  return rule;
}

static bool is_aligned(const struct access *access) {
  return LLVMGetAlignment(access->instruction) >= (unsigned)access->size;
}

static int rule_of(struct deriver *deriver, LLVMValueRef value);

static int join(struct deriver *deriver, LLVMValueRef value, enum stencil_rule_kind kind, int first,
                int end) {
  int rule = rule_of(deriver, operand(value, first));
  for (int i = first + 1; i < end; i++)
    rule = add(deriver, value, kind, rule, rule_of(deriver, operand(value, i)));
  return rule;
}

static bool is_fixed(const struct nest *nest, LLVMValueRef value) {
  return !LLVMIsAInstruction(value) || !nest_loop_of(nest, block_of(value));
}

static int derive_call(struct deriver *deriver, LLVMValueRef call) {
  if (ir_calls(call, "llvm.fabs") || ir_calls(call, "llvm.copysign"))
    return rule_of(deriver, operand(call, 0));
  if (ir_calls(call, "llvm.maxnum") || ir_calls(call, "llvm.minnum"))
    return join(deriver, call, STENCIL_RULE_LARGER, 0, 2);
  if (!ir_calls(call, "llvm.fma"))
    return add_constant(deriver, call, INFINITY);
  int product = join(deriver, call, STENCIL_RULE_PRODUCT, 0, 2);
  return add(deriver, call, STENCIL_RULE_SUM, product, rule_of(deriver, operand(call, 2)));
}

static int derive_instruction(struct deriver *deriver, LLVMValueRef value) {
  const struct nest *nest = deriver->nest;
  const struct access *access = nest_access(nest, value);
  if (access && is_aligned(access))
    return add(deriver, value, STENCIL_RULE_LOAD, deriver->entries[access->index], 0);
  switch (opcode_of(value)) {
  case LLVMFAdd:
  case LLVMFSub:
    return join(deriver, value, STENCIL_RULE_SUM, 0, 2);
  case LLVMFMul:
    return join(deriver, value, STENCIL_RULE_PRODUCT, 0, 2);
  case LLVMFDiv:
    return is_fixed(nest, operand(value, 1)) ? join(deriver, value, STENCIL_RULE_QUOTIENT, 0, 2)
                                             : add_constant(deriver, value, INFINITY);
  case LLVMFNeg:
  case LLVMFPExt:
  case LLVMFPTrunc: {
    int rule = rule_of(deriver, operand(value, 0));
    return add(deriver, value, STENCIL_RULE_LARGER, rule, rule);
  }
  case LLVMSIToFP:
  case LLVMUIToFP:
    return add_constant(deriver, value, ldexp(1, (int)bits_of(operand(value, 0))) - 1);
  case LLVMSelect:
    return join(deriver, value, STENCIL_RULE_LARGER, 1, 3);
  case LLVMPHI:
    return nest_loop_of(nest, block_of(value))->header == block_of(value)
               ? add_constant(deriver, value, INFINITY)
               : join(deriver, value, STENCIL_RULE_LARGER, 0, LLVMGetNumOperands(value));
  case LLVMCall:
    return derive_call(deriver, value);
  default:
    return add_constant(deriver, value, INFINITY);
  }
}

static int derive(struct deriver *deriver, LLVMValueRef value) {
  LLVMBool is_rounded;
  if (!is_real(value))
    return add_constant(deriver, value, INFINITY);
  if (LLVMIsAConstantFP(value))
    return add_constant(deriver, value, LLVMConstRealGetDouble(value, &is_rounded));
  if (!is_fixed(deriver->nest, value))
    return derive_instruction(deriver, value);
  EACH (word, deriver->words->items)
    if (word.value == value && word.index <= INT16_MAX)
      return add(deriver, value, STENCIL_RULE_WORD, word.index, 0);
  return add_constant(deriver, value, INFINITY);
}

static int rule_of(struct deriver *deriver, LLVMValueRef value) {
  intptr_t known = (intptr_t)map_get(&deriver->known, value);
  if (!known) {
    known = derive(deriver, value) + 1;
    map_put(deriver->nest->arena, &deriver->known, value, (void *)known);
  }
  return (int)known - 1;
}

static bool stores_apart(const struct nest *nest) {
  EACH (access, nest->accesses)
    for (const struct loop *loop = access->loop; access->is_write && loop; loop = loop->parent)
      if (!loop->parallel)
        return false;
  return !nest->private_count;
}

// A load's rule comes after those of all the stores before it, since it is made for its first use.
static void add_stores(struct deriver *deriver) {
  const struct nest *nest = deriver->nest;
  for (int i = 0; i < flow_block_count(nest->flow); i++)
    EACH_INSTRUCTION (store, flow_block(nest->flow, i)) {
      const struct access *access = nest_access(nest, store);
      if (!access || !access->is_write)
        continue;
      LLVMValueRef value = operand(store, 0);
      add(deriver, value, STENCIL_RULE_STORE, deriver->entries[access->index],
          is_aligned(access) ? rule_of(deriver, value) : add_constant(deriver, value, INFINITY));
    }
}

static void add_terms(struct deriver *deriver, const struct result *result) {
  EACH (update, result->updates)
    for (int i = 0; i < LLVMGetNumOperands(update); i++)
      if (is_real(operand(update, i)) && !in_web(result, operand(update, i)))
        add(deriver, update, STENCIL_RULE_TERM, rule_of(deriver, operand(update, i)), 0);
}

rule_list rules_derive(struct nest *nest, const struct words *words, const int *entries) {
  struct deriver deriver = {.nest = nest, .words = words, .entries = entries};
  if (nest->is_long || nest->is_huge || !stores_apart(nest))
    return deriver.rules;
  add_stores(&deriver);
  EACH (delivery, nest->deliveries)
    if (delivery.growth)
      add_terms(&deriver, delivery.result);
  bool says_something = false;
  EACH (rule, deriver.rules)
    says_something |= rule.kind < STENCIL_RULE_STORE && !isinf(rule.constant);
  return says_something && deriver.rules.count <= STENCIL_MAX_RULES ? deriver.rules
                                                                    : (rule_list){0};
}
