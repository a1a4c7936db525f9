// LLVM's RecurrenceDescriptor sees one loop, and wants fast-math for a floating maximum. Here a
// scalar is followed through the whole nest. Each point computes its value from the identity, and
// points are combined in their order, so that a maximum keeps C's choice between equal zeros, and
// its treatment of NaN.
#include "passes/describe/results.h"

#include "passes/describe/advice.h"
#include "passes/describe/result_updates.h"
#include "passes/describe/result_web.h"
#include "passes/describe/serial.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/maths.h"
#include "passes/support/bridge.h"
#include "passes/support/marker.h"

static void add_member(struct nest *nest, struct result *result, LLVMValueRef value) {
  if (!in_web(result, value))
    PUSH(nest->arena, result->members, value);
  map_put(nest->arena, &result->web, value, value);
}

// Whether the arm, and the further tests that it leads to, only compute on their way to the join.
// Every point will run them, also those after the one that decides the result.
static bool can_speculate(struct nest *nest, LLVMBasicBlockRef arm, LLVMBasicBlockRef join,
                          unsigned *edges) {
  if (arm == join)
    return ++*edges;
  LLVMValueRef branch = terminator_of(arm);
  if (!ir_only_user(LLVMBasicBlockAsValue(arm)) || opcode_of(branch) != LLVMBr)
    return false;
  EACH_INSTRUCTION (instruction, arm) {
    struct access *access = nest_access(nest, instruction);
    if (access ? access->is_write
        : errors_is_source(nest, instruction)
            ? errors_are_read(nest)
            : instruction != branch && !bridge_is_speculatable(instruction) &&
                  !maths_is_call(instruction))
      return false;
    if (access)
      access->speculated = true;
  }
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
    if (!can_speculate(nest, LLVMGetSuccessor(branch, i), join, edges))
      return false;
  return true;
}

// For the branch in `any || test`, the phi that joins its two ways.
static LLVMValueRef short_circuit_of(struct nest *nest, LLVMValueRef branch) {
  for (unsigned side = 0; side < 2; side++) {
    LLVMBasicBlockRef join = LLVMGetSuccessor(branch, side);
    LLVMValueRef phi = LLVMGetFirstInstruction(join);
    unsigned edges = 1;
    if (LLVMIsAPHINode(phi) && !LLVMIsAPHINode(LLVMGetNextInstruction(phi)) && is_boolean(phi) &&
        ir_incoming(phi, block_of(branch)) == LLVMConstInt(LLVMTypeOf(phi), !side, false) &&
        can_speculate(nest, LLVMGetSuccessor(branch, !side), join, &edges) &&
        edges == LLVMCountIncoming(phi))
      return phi;
  }
  return NULL;
}

// Follows the phi forward, as far as comparisons with other values. Returns a use that is no part
// of any result, or null.
static LLVMValueRef find_web(struct nest *nest, struct result *result, value_list *comparisons) {
  const struct loop *root = nest_root(nest);
  add_member(nest, result, result->phi);
  EACH (member, result->members)
    EACH_USER (user, member) {
      LLVMOpcode opcode = opcode_of(user);
      if (user == result->phi || !flow_contains(root->flow, block_of(user)))
        continue;
      if ((opcode == LLVMICmp && !is_truth_test(user)) || opcode == LLVMFCmp)
        PUSH(nest->arena, *comparisons, user);
      else if (opcode == LLVMBr && short_circuit_of(nest, user))
        add_member(nest, result, short_circuit_of(nest, user));
      else if (block_of(user) != root->header && kind_of(user) != LLVMVoidTypeKind &&
               (is_choice(user) || is_resize(user) || opcode == LLVMICmp ||
                LLVMIsABinaryOperator(user) || LLVMIsAIntrinsicInst(user)))
        add_member(nest, result, user);
      else
        return user;
    }
  return NULL;
}

// Whether it only passes the scalar on, whichever way the branches go.
static bool passes_on(const struct result *result, LLVMValueRef member) {
  int which, first = opcode_of(member) == LLVMSelect;
  return is_resize(member) ||
         (is_choice(member) && !(first && in_web(result, operand(member, 0))) &&
          count_members(result, member, first, &which) == LLVMGetNumOperands(member) - first);
}

static bool is_scalar(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind != LLVMVectorTypeKind && kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind;
}

// Tells the kind from the web. Returns the member that fits none, or null.
static LLVMValueRef classify(struct nest *nest, struct result *result, value_list comparisons) {
  bool logical = false, computes = comparisons.count;
  EACH (member, result->members) {
    logical |= is_boolean(member) && !is_boolean(result->phi);
    computes |= !is_choice(member) ||
                (opcode_of(member) == LLVMSelect && in_web(result, operand(member, 0))) ||
                (opcode_of(member) == LLVMPHI && is_boolean(member) && member != result->phi);
  }
  if (!computes) {
    result->identity = LLVMConstNull(result->type);
    return NULL;
  }
  result->kind = comparisons.count ? RESULT_COMPARE : logical ? RESULT_LOGICAL : RESULT_BINARY;
  if (!is_scalar(result->type) || !in_web(result, ir_incoming(result->phi, nest_root(nest)->latch)))
    return comparisons.count ? comparisons.items[0]
                             : result->members.items[result->members.count - 1];
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(nest->module);
  EACH (member, result->members) {
    bool narrower = LLVMSizeOfTypeInBits(layout, LLVMTypeOf(member)) <
                    LLVMSizeOfTypeInBits(layout, result->type);
    if (narrower && !(logical && is_boolean(member)))
      return member;
    if (logical && opcode_of(member) == LLVMSExt && is_boolean(operand(member, 0)))
      return member;
    if (member == result->phi || passes_on(result, member) || (logical && is_truth_test(member)))
      continue;
    struct result before = *result;
    if (!(comparisons.count ? result_updates_read_comparison(result, member)
          : logical         ? result_updates_read_logical(result, member)
                            : result_updates_read_binary(result, member)) ||
        (result->updates.count &&
         (before.opcode != result->opcode || before.intrinsic != result->intrinsic ||
          before.predicate != result->predicate)))
      return member;
    PUSH(nest->arena, result->updates, member);
  }
  return result->updates.count ? NULL : result->members.items[result->members.count - 1];
}

static bool clause_allows(struct nest *nest, const struct result *result) {
  LLVMValueRef initial = ir_incoming(result->phi, nest_root(nest)->preheader);
  if (!ir_calls(initial, CELL_MARKER))
    return false;
  const struct form *cell = form_of(&nest->forms, address_word(operand(initial, 0)), NULL);
  EACH (item, nest->clause_items) {
    const struct form *offset =
        form_add(&nest->forms, cell, -1, form_of(&nest->forms, item.address, NULL));
    int64_t bytes = is_small_constant(item.bytes) ? constant_of(item.bytes) : INT64_MAX;
    if (item.kind == (result->opcode == LLVMFAdd ? MARKER_SUM : MARKER_PRODUCT) &&
        form_is_constant(offset) && form_constant_part(offset) >= 0 &&
        form_constant_part(offset) < bytes)
      return true;
  }
  return false;
}

// The user's name for the scalar, from a statement that assigns it.
static const char *spell_result(struct nest *nest, const struct result *result) {
  value_list values = {0};
  struct map seen = {0};
  PUSH(nest->arena, values, ir_incoming(result->phi, nest_root(nest)->latch));
  EACH (value, values) {
    if (!LLVMIsAInstruction(value) || map_get(&seen, value))
      continue;
    map_put(nest->arena, &seen, value, value);
    const char *name = is_choice(value) ? NULL : spell(nest, value, SPELL_RESULT);
    if (name)
      return name;
    for (int i = opcode_of(value) == LLVMSelect;
         (is_choice(value) || is_resize(value)) && i < LLVMGetNumOperands(value); i++)
      PUSH(nest->arena, values, operand(value, i));
  }
  return NULL;
}

static bool refuse_carried(struct nest *nest, const struct result *result, LLVMValueRef use) {
  const char *name = spell_result(nest, result);
  return refuse(nest, "carried-value", use,
                "each iteration depends on the value that the one before left in %s; compute it "
                "from the counter if it can be",
                name ? arena_print(nest->arena, "'%s'", name) : "a variable");
}

// As under -ffast-math, where the original loop is itself in vectors.
static bool may_reassociate(const struct result *result) {
  EACH (update, result->updates)
    if (!(LLVMGetFastMathFlags(update) & LLVMFastMathAllowReassoc))
      return false;
  return true;
}

static bool refuse_serial(struct nest *nest, const struct result *result) {
  const char *name = spell_result(nest, result);
  bool sum = result->opcode == LLVMFAdd, is_one_of_several = false;
  EACH (other, nest->results)
    is_one_of_several |= name && other != result && spell_result(nest, other) == name;
  return refuse(
      nest, "floating-reduction", result->updates.items[0],
      "the floating-point %s in %s would round differently in another order; add %s to "
      "allow that",
      sum ? "sum" : "product", name ? arena_print(nest->arena, "'%s'", name) : "a variable",
      advice_for_scalar(nest, sum ? '+' : '*', result->updates.items[0], name, is_one_of_several));
}

// Whether two values of two webs come about by the same choices, step for step.
static bool are_twins(struct nest *nest, const struct result *follower, LLVMValueRef a,
                      const struct result *leader, LLVMValueRef b, struct map *seen) {
  while (in_web(leader, b) && is_resize(b))
    b = operand(b, 0);
  if (!in_web(follower, a) || !in_web(leader, b))
    return in_web(follower, a) == in_web(leader, b);
  if (map_get(seen, a))
    return map_get(seen, a) == b;
  map_put(nest->arena, seen, a, b);
  bool is_phi = opcode_of(a) == LLVMPHI;
  if (opcode_of(a) != opcode_of(b) ||
      (is_phi ? block_of(a) != block_of(b) : operand(a, 0) != operand(b, 0)))
    return false;
  for (int i = !is_phi; i < LLVMGetNumOperands(a); i++)
    if (!are_twins(nest, follower, operand(a, i), leader,
                   is_phi ? ir_incoming(b, LLVMGetIncomingBlock(a, i)) : operand(b, i), seen))
      return false;
  return true;
}

// Whether `follower` is assigned exactly where `leader` takes a new value.
static bool follows(struct nest *nest, const struct result *follower, const struct result *leader) {
  return follower->kind == RESULT_LAST &&
         are_twins(nest, follower, follower->phi, leader, leader->phi, &(struct map){0});
}

// A comparison with the running extreme may decide only the extreme itself and its position.
static LLVMValueRef find_followers(struct nest *nest, struct result *leader, value_list tests) {
  bool exact = !(leader->predicate < LLVMIntEQ && (leader->predicate & UNORDERED));
  EACH (test, tests)
    exact &= LLVMTypeOf(operand(test, 0)) == leader->type || is_integer(operand(test, 0)) ||
             (is_extension(operand(test, 0)) && is_extension(operand(test, 1)));
  EACH (test, tests)
    EACH_USER (user, test) {
      bool explained = is_update(leader, user);
      EACH (other, nest->results)
        if (!explained && exact && in_web(other, user) && follows(nest, other, leader)) {
          other->leader = leader;
          leader->ordered = true;
          explained = true;
        }
      if (!explained)
        return user;
    }
  return NULL;
}

bool results_find(struct nest *nest) {
  const struct loop *root = nest_root(nest);
  LIST(value_list) tests = {0};
  EACH_PHI (phi, root->header) {
    if (phi == root->counter)
      continue;
    struct result *result = NEW(nest->arena, struct result);
    value_list comparisons = {0};
    *result = (struct result){.kind = RESULT_LAST, .type = LLVMTypeOf(phi), .phi = phi};
    LLVMValueRef use = nest_is_private(nest, phi) ? phi : find_web(nest, result, &comparisons);
    if (use || (use = classify(nest, result, comparisons)))
      return refuse_carried(nest, result, use);
    PUSH(nest->arena, nest->results, result);
    PUSH(nest->arena, tests, comparisons);
  }
  EACH (result, nest->results) {
    LLVMValueRef use = find_followers(nest, result, tests.items[result_at]);
    if (use)
      return refuse_carried(nest, result, use);
  }
  EACH (result, nest->results)
    if ((result->opcode == LLVMFAdd || result->opcode == LLVMFMul) &&
        !clause_allows(nest, result) && !may_reassociate(result))
      result->kind = RESULT_SERIAL;
  return true;
}

bool results_check_serial(struct nest *nest) {
  EACH (result, nest->results)
    if (result->kind == RESULT_SERIAL && !serial_is_worthwhile(nest, result))
      return refuse_serial(nest, result);
  return true;
}

// Whether each iteration of the loop sees only the running value, and none from before the loop.
static bool enters_once(const struct result *result, const struct loop *loop) {
  int entries = 0;
  EACH (member, result->members)
    EACH_USER (user, member) {
      if (flow_contains(loop->flow, block_of(member)) || !flow_contains(loop->flow, block_of(user)))
        continue;
      if (block_of(user) != loop->header || ++entries > 1)
        return false;
    }
  return true;
}

bool results_allow_band(const struct nest *nest, const struct loop *child) {
  // The code around the child will run at each of its points, so it must not update a result.
  EACH (result, nest->results)
    EACH (update, result->updates)
      if (!flow_contains(child->flow, block_of(update)))
        return false;
  EACH (result, nest->results)
    if (!enters_once(result, child))
      return false;
  EACH_PHI (phi, child->header) {
    LLVMValueRef initial = ir_incoming(phi, child->preheader);
    bool carried = phi == child->counter;
    EACH (result, nest->results)
      carried |= in_web(result, initial) && block_of(initial) == child->parent->header;
    if (!carried)
      return false;
  }
  return true;
}
