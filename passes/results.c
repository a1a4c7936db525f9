// LLVM's RecurrenceDescriptor sees one loop, and wants fast-math for a floating maximum. Here a
// scalar is followed through the whole nest. Each point computes its value from the identity, and
// points are combined in their order, so that a maximum keeps C's choice between equal zeros, and
// its treatment of NaN.
#include "passes/results.h"

#include "passes/bridge.h"
#include "passes/marker.h"
#include "passes/maths.h"

#include <math.h>

static bool in_web(const struct result *result, LLVMValueRef value) {
  return map_get(&result->web, value);
}

static void add_member(struct nest *nest, struct result *result, LLVMValueRef value) {
  if (!in_web(result, value))
    PUSH(nest->arena, result->members, value);
  map_put(nest->arena, &result->web, value, value);
}

static bool is_extension(LLVMValueRef value) {
  return opcode_of(value) == LLVMZExt || opcode_of(value) == LLVMSExt ||
         opcode_of(value) == LLVMFPExt;
}

static bool is_resize(LLVMValueRef value) {
  return is_extension(value) || opcode_of(value) == LLVMTrunc || opcode_of(value) == LLVMFPTrunc;
}

static bool is_choice(LLVMValueRef value) {
  return opcode_of(value) == LLVMPHI || opcode_of(value) == LLVMSelect;
}

static bool is_truth_test(LLVMValueRef value) {
  return opcode_of(value) == LLVMICmp && LLVMGetICmpPredicate(value) == LLVMIntNE &&
         LLVMIsAConstant(operand(value, 1)) && LLVMIsNull(operand(value, 1));
}

static bool is_boolean(LLVMValueRef value) {
  return is_integer(value) && bits_of(value) == 1;
}

// For the branch in `any || test`, whose other arm only computes, the phi that joins the two.
// Every point will run that arm, also those after the one that decides the result.
static LLVMValueRef short_circuit_of(struct nest *nest, LLVMValueRef branch) {
  for (unsigned side = 0; side < 2; side++) {
    LLVMBasicBlockRef join = LLVMGetSuccessor(branch, side), arm = LLVMGetSuccessor(branch, !side);
    LLVMValueRef phi = LLVMGetFirstInstruction(join);
    bool fits = LLVMIsAPHINode(phi) && !LLVMIsAPHINode(LLVMGetNextInstruction(phi)) &&
                is_boolean(phi) && LLVMCountIncoming(phi) == 2 && ir_incoming(phi, arm) &&
                ir_only_user(LLVMBasicBlockAsValue(arm)) &&
                LLVMGetNumSuccessors(terminator_of(arm)) == 1 &&
                ir_incoming(phi, block_of(branch)) == LLVMConstInt(LLVMTypeOf(phi), !side, false);
    EACH_INSTRUCTION (instruction, arm)
      fits &= nest_access(nest, instruction)
                  ? !nest_access(nest, instruction)->is_write &&
                        !nest_access(nest, instruction)->pattern.terms.count
                  : LLVMIsATerminatorInst(instruction) || bridge_is_speculatable(instruction) ||
                        maths_is_call(instruction);
    EACH_INSTRUCTION (instruction, arm)
      if (fits && nest_access(nest, instruction))
        nest_access(nest, instruction)->speculated = true;
    if (fits)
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

// How many of its operands, from `first` on, are in the web; and one of them.
static int count_members(const struct result *result, LLVMValueRef user, int first, int *which) {
  int count = 0;
  for (int i = first; i < LLVMGetNumOperands(user); i++)
    if (in_web(result, operand(user, i))) {
      count++;
      *which = i;
    }
  return count;
}

// Whether it only passes the scalar on, whichever way the branches go.
static bool passes_on(const struct result *result, LLVMValueRef member) {
  int which, first = opcode_of(member) == LLVMSelect;
  return is_resize(member) ||
         (is_choice(member) && !(first && in_web(result, operand(member, 0))) &&
          count_members(result, member, first, &which) == LLVMGetNumOperands(member) - first);
}

static LLVMValueRef integer_limit(LLVMTypeRef type, bool is_signed, bool largest) {
  unsigned bits = LLVMGetIntTypeWidth(type);
  if (!is_signed)
    return largest ? LLVMConstAllOnes(type) : LLVMConstNull(type);
  return LLVMConstInt(type, (UINT64_C(1) << (bits - 1)) - largest, false);
}

// Sets how an update combines, if it is a binary one that can be reordered.
static bool read_binary(struct result *result, LLVMValueRef update) {
  static const char *const intrinsics[] = {"llvm.smin", "llvm.smax",   "llvm.umin",
                                           "llvm.umax", "llvm.minnum", "llvm.maxnum"};
  LLVMTypeRef type = result->type;
  LLVMOpcode opcode = opcode_of(update);
  int which = 0;
  if (count_members(result, update, 0, &which) != 1)
    return false;
  for (int i = 0; i < 6; i++)
    if (ir_calls(update, intrinsics[i])) {
      if (i < 4 && (LLVMTypeOf(update) != type || !is_integer(update) || bits_of(update) > 64))
        return false;
      result->intrinsic = intrinsics[i];
      result->identity = i < 4 ? integer_limit(type, i < 2, i % 2 == 0) : LLVMConstReal(type, NAN);
      return true;
    }
  if (ir_calls(update, "llvm.fma") ? which == 2 : opcode == LLVMFSub && which == 0)
    opcode = LLVMFAdd;
  result->opcode = opcode = opcode == LLVMSub && which == 0 ? LLVMAdd : opcode;
  result->intrinsic = NULL;
  if (opcode == LLVMFAdd || opcode == LLVMFMul)
    result->identity = LLVMConstReal(type, opcode == LLVMFAdd ? -0.0 : 1.0);
  else if (opcode == LLVMMul)
    result->identity = LLVMConstInt(type, 1, false);
  else if (opcode == LLVMAnd)
    result->identity = LLVMConstAllOnes(type);
  else if (opcode == LLVMAdd || opcode == LLVMOr || opcode == LLVMXor)
    result->identity = LLVMConstNull(type);
  else
    return false;
  return true;
}

// `any = any || test`, and `|=` on a _Bool.
static bool read_logical(struct result *result, LLVMValueRef update) {
  LLVMOpcode opcode = opcode_of(update);
  int which = 0, members = count_members(result, update, 0, &which);
  if (opcode == LLVMSelect && is_boolean(update) && members == 1) {
    bool any = operand(update, 1) == LLVMConstAllOnes(LLVMTypeOf(update));
    if (!any && operand(update, 2) != LLVMConstNull(LLVMTypeOf(update)))
      return false;
    result->opcode = any ? LLVMOr : LLVMAnd;
  } else if (opcode == LLVMPHI && is_boolean(update) && members == 0) {
    for (unsigned i = 0; i < 2; i++)
      if (LLVMGetNumSuccessors(terminator_of(LLVMGetIncomingBlock(update, i))) == 2)
        result->opcode = constant_of(operand(update, i)) ? LLVMOr : LLVMAnd;
  } else if ((opcode == LLVMOr || opcode == LLVMAnd) && members == 1) {
    LLVMValueRef old = operand(update, which), test = ir_only_user(update);
    if (!is_boolean(update) &&
        !(opcode_of(old) == LLVMZExt && is_boolean(operand(old, 0)) && test && is_truth_test(test)))
      return false;
    result->opcode = opcode;
  } else {
    return false;
  }
  result->identity = LLVMConstInt(result->type, result->opcode == LLVMAnd, false);
  return true;
}

// The predicates of both kinds, by what they accept.
enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8 };
static const int integer_relations[] = {GREATER, GREATER | EQUAL, LESS, LESS | EQUAL};

// Whether `stored`, in the scalar's type, is what `compared` is in the comparison's.
static bool stands_for(LLVMValueRef stored, LLVMValueRef compared, LLVMValueRef old, int relation) {
  if (stored == compared || (is_extension(compared) && opcode_of(compared) == opcode_of(old) &&
                             operand(compared, 0) == stored))
    return true;
  // Rounding keeps the order of magnitudes, and gives no zero of the other sign.
  return opcode_of(stored) == LLVMFPTrunc && operand(stored, 0) == compared &&
         ir_calls(compared, "llvm.fabs") && (relation & GREATER);
}

// select(x > m, x, m) in any spelling. The predicate says when x is taken.
static bool read_comparison(struct result *result, LLVMValueRef update) {
  LLVMValueRef test = operand(update, 0);
  int kept = 0, old_side = 0;
  bool is_float = opcode_of(test) == LLVMFCmp;
  if (opcode_of(update) != LLVMSelect || count_members(result, update, 0, &kept) != 1 || !kept ||
      (!is_float && opcode_of(test) != LLVMICmp) || count_members(result, test, 0, &old_side) != 1)
    return false;
  int predicate = is_float ? (int)LLVMGetFCmpPredicate(test) : (int)LLVMGetICmpPredicate(test);
  if (!is_float && predicate < LLVMIntUGT)
    return false;
  int relation = is_float ? predicate : integer_relations[(predicate - LLVMIntUGT) % 4];
  if (old_side == 0)
    relation =
        (relation & (EQUAL | UNORDERED)) | (relation & GREATER) << 1 | (relation & LESS) >> 1;
  if (kept == 1)
    relation ^= EQUAL | GREATER | LESS | (is_float ? UNORDERED : 0);

  LLVMValueRef old = operand(test, old_side), keeps = operand(update, kept);
  LLVMValueRef taken = operand(update, 3 - kept), compared = operand(test, !old_side);
  // A narrow scalar may be compared, or also chosen, in a wider type.
  bool widened = LLVMTypeOf(old) != result->type;
  if (widened && keeps == old && taken == compared && is_extension(compared))
    taken = operand(compared, 0);
  else if (widened && keeps == old && taken == compared)
    taken =
        ir_only_user(update) && is_float && ir_calls(compared, "llvm.fabs") && (relation & GREATER)
            ? compared
            : NULL;
  if (!(relation & GREATER) == !(relation & LESS) || !taken ||
      (widened && (!is_extension(old) || LLVMTypeOf(operand(old, 0)) != result->type)) ||
      (keeps != old && !(widened && keeps == operand(old, 0))) ||
      !stands_for(taken, compared, old, relation) ||
      (taken != compared && LLVMTypeOf(taken) != result->type))
    return false;

  bool largest = relation & LESS;
  if (is_float) {
    result->predicate = relation;
    result->identity = LLVMConstReal(result->type, largest ? INFINITY : -INFINITY);
    return true;
  }
  bool is_signed = predicate >= LLVMIntSGT && !(widened && opcode_of(old) == LLVMZExt);
  result->predicate = (is_signed ? LLVMIntSGT : LLVMIntUGT) + 2 * largest + (relation & EQUAL);
  result->identity = bits_of(old) <= 64 ? integer_limit(result->type, is_signed, largest) : NULL;
  return result->identity != NULL;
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
    if (!(comparisons.count ? read_comparison(result, member)
          : logical         ? read_logical(result, member)
                            : read_binary(result, member)) ||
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

static bool refuse_unless_allowed(struct nest *nest, const struct result *result) {
  if ((result->opcode != LLVMFAdd && result->opcode != LLVMFMul) || clause_allows(nest, result))
    return true;
  const char *name = spell_result(nest, result);
  bool sum = result->opcode == LLVMFAdd;
  return refuse(nest, "floating-reduction", result->updates.items[0],
                "the floating-point %s in %s would round differently in another order; add "
                "reduction(%c : %s) to allow that",
                sum ? "sum" : "product",
                name ? arena_print(nest->arena, "'%s'", name) : "a variable", sum ? '+' : '*',
                name ? name : "variable");
}

static bool is_update(const struct result *result, LLVMValueRef value) {
  EACH (update, result->updates)
    if (update == value)
      return true;
  return false;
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
    if (!refuse_unless_allowed(nest, result))
      return false;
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

// Flags follow the web through the same phis and selects.

static LLVMValueRef flags_constant(struct nest *nest, unsigned flags) {
  return LLVMConstInt(LLVMInt32TypeInContext(build_context(nest->builder)), flags, false);
}

static LLVMValueRef build_flags(struct nest *nest, struct result *result, struct map *twins,
                                LLVMValueRef value) {
  LLVMBuilderRef builder = nest->builder;
  LLVMValueRef flags = map_get(twins, value);
  if (flags || !in_web(result, value))
    return flags ? flags : flags_constant(nest, FLAG_UPDATED);
  if (result->kind == RESULT_LOGICAL && (is_update(result, value) || is_truth_test(value))) {
    flags = flags_constant(nest, FLAG_UPDATED);
  } else if (is_update(result, value)) {
    int kept = in_web(result, operand(value, 1)) ? 1 : 2;
    LLVMValueRef old = build_flags(nest, result, twins, operand(value, kept));
    LLVMValueRef taken = operand(value, 3 - kept);
    build_before(builder, value);
    flags = build_op(builder, LLVMOr, old,
                     LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, taken, taken, ""),
                                     flags_constant(nest, FLAG_UPDATED | FLAG_RESTARTED),
                                     flags_constant(nest, FLAG_UPDATED), ""));
  } else if (opcode_of(value) == LLVMPHI) {
    build_before(builder, value);
    flags = LLVMBuildPhi(builder, LLVMTypeOf(flags_constant(nest, 0)), "flags");
    map_put(nest->arena, twins, value, flags);
    for (unsigned i = 0; i < LLVMCountIncoming(value); i++) {
      LLVMBasicBlockRef from = LLVMGetIncomingBlock(value, i);
      ir_add_incoming(flags,
                      from == nest_root(nest)->preheader
                          ? flags_constant(nest, 0)
                          : build_flags(nest, result, twins, operand(value, i)),
                      from);
    }
  } else if (opcode_of(value) == LLVMSelect) {
    LLVMValueRef yes = build_flags(nest, result, twins, operand(value, 1));
    LLVMValueRef no = build_flags(nest, result, twins, operand(value, 2));
    build_before(builder, value);
    flags = LLVMBuildSelect(builder, operand(value, 0), yes, no, "");
  } else {
    flags = build_flags(nest, result, twins, operand(value, 0));
  }
  map_put(nest->arena, twins, value, flags);
  return flags;
}

// Whether the last point is sure to assign it.
static bool is_always_assigned(const struct nest *nest, const struct result *result) {
  LLVMValueRef value = ir_incoming(result->phi, nest_root(nest)->latch);
  for (int steps = 0; in_web(result, value); steps++) {
    const struct loop *loop = nest_loop_of(nest, block_of(value));
    if (opcode_of(value) != LLVMPHI || value == result->phi || steps > 2 * STENCIL_MAX_DEPTH)
      return false;
    if (LLVMCountIncoming(value) == 1)
      value = operand(value, 0);
    else if (block_of(value) == loop->header && loop->depth < nest->band)
      value = ir_incoming(value, loop->latch);
    else
      return false;
  }
  return true;
}

static void add_failure_result(struct nest *nest) {
  EACH (marker, nest->asserts) {
    if (map_get(&nest->checked_asserts, marker))
      continue;
    struct result *result = NEW(nest->arena, struct result);
    LLVMValueRef none = flags_constant(nest, 0);
    *result = (struct result){.kind = RESULT_FAILURE,
                              .type = LLVMTypeOf(none),
                              .identity = none,
                              .intrinsic = "llvm.umax"};
    PUSH(nest->arena, nest->results, result);
    return;
  }
}

void results_finish(struct nest *nest) {
  add_failure_result(nest);
  build_before(nest->builder, terminator_of(nest_root(nest)->preheader));
  EACH (result, nest->results) {
    bool is_float = LLVMGetTypeKind(result->type) != LLVMIntegerTypeKind;
    bool sometimes = result->kind == RESULT_LAST && !is_always_assigned(nest, result);
    if (sometimes || result->kind == RESULT_LOGICAL ||
        (result->kind == RESULT_COMPARE && is_float && (result->predicate & UNORDERED)))
      result->flags_phi = build_flags(nest, result, &(struct map){0}, result->phi);
    result->ordered |= result->kind == RESULT_LAST ? sometimes : is_float;
    result->word = nest->state_words;
    nest->state_words += build_words_for(nest->builder, result->type);
    result->flags_word =
        result->flags_phi || result->kind == RESULT_LAST ? nest->state_words++ : STENCIL_NONE;
  }
}
