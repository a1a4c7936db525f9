// C computes in `int`, and LLVM narrows only what is truncated in the end, which a saturated sum is
// not. An operation fits narrower lanes if its users want only its low bits, or if its values do.
//
// A backward sweep chooses each width and tells the operands how many of their bits matter. A
// forward sweep rebuilds each operation at its width and extends the result, and a narrow user
// looks through that extension.
#include "passes/kernel/cpu/narrow.h"

#include "passes/plan/lanes.h"
#include "passes/support/bridge.h"
#include "passes/support/flow.h"
#include "passes/support/lists.h"
#include "targets/arch/arch.h"

enum { BYTE = 8, SHORT = 16, WORD = 64, ALL_BITS = 1 << 16, MAX_RECURSION = 64 };

struct range {
  int64_t low, high;
};

// A value that follows from narrow data.
struct node {
  LLVMValueRef value;
  bool is_carried;  // it also follows from an induction or a reduction, which must keep its shape
  unsigned wanted;  // how many of its low bits are used
  unsigned width;   // at which it is rebuilt, or zero
  LLVMTypeRef real; // in which a division is made instead, or null
  bool is_signed;   // the operation
  bool is_negative; // the result may be
};

struct narrower {
  struct arena arena;
  struct flow *flow;
  LLVMBuilderRef ir;
  LIST(struct node *) nodes; // each after its operands
  struct map node_by_value;
  unsigned narrowest; // of the accesses; there is no gain below it
};

static bool is_scalar(LLVMValueRef value) {
  return is_integer(value) && bits_of(value) <= WORD;
}

static struct range range_at(struct narrower *narrower, LLVMValueRef value, LLVMValueRef place) {
  struct range range;
  flow_range_at(narrower->flow, value, place, &range.low, &range.high);
  return range;
}

static bool fits(struct range range, unsigned width, bool is_signed) {
  int64_t limit = (int64_t)1 << (width - is_signed);
  return range.low >= (is_signed ? -limit : 0) && range.high < limit;
}

static void find_nodes(struct narrower *narrower) {
  struct map carried = {0};
  narrower->nodes.count = 0;
  narrower->node_by_value = (struct map){0};
  for (int i = 0; i < flow_block_count(narrower->flow); i++) {
    LLVMBasicBlockRef block = flow_block(narrower->flow, i);
    struct flow_loop *loop = flow_loop_of(narrower->flow, block);
    if (!loop)
      continue;
    EACH_INSTRUCTION (value, block) {
      bool is_load = opcode_of(value) == LLVMLoad, is_data = false;
      bool is_carried = opcode_of(value) == LLVMPHI && block == flow_header(loop);
      LLVMValueRef moved = opcode_of(value) == LLVMStore ? operand(value, 0) : value;
      if (is_access(value) && is_integer(moved) && bits_of(moved) <= SHORT) {
        is_data = is_load;
        narrower->narrowest = bits_of(moved) <= BYTE ? BYTE : narrower->narrowest;
      }
      for (int k = 0; !is_load && k < LLVMGetNumOperands(value); k++) {
        is_data |= map_get(&narrower->node_by_value, operand(value, k)) != NULL;
        is_carried |= map_get(&carried, operand(value, k)) != NULL;
      }
      if (is_carried && !(is_integer(value) && bits_of(value) == 1))
        map_put(&narrower->arena, &carried, value, value);
      if (!is_data)
        continue;
      struct node *node = NEW(&narrower->arena, struct node);
      *node = (struct node){.value = value, .is_carried = is_carried};
      PUSH(&narrower->arena, narrower->nodes, node);
      map_put(&narrower->arena, &narrower->node_by_value, value, node);
    }
  }
}

static LLVMValueRef build_at_width(struct narrower *narrower, LLVMValueRef value, unsigned width) {
  LLVMTypeRef type = LLVMIntTypeInContext(context_of(value), width);
  LLVMOpcode opcode = opcode_of(value);
  return LLVMBuildIntCast2(narrower->ir,
                           opcode == LLVMZExt || opcode == LLVMSExt ? operand(value, 0) : value,
                           type, opcode == LLVMSExt, "");
}

// Whether a mask clears none but the lowest four bits of the numbers up to `highest`.
static bool keeps_high_bits(int64_t mask, int64_t highest) {
  for (int64_t bit = 16; bit <= highest; bit *= 2)
    if (!(mask & bit))
      return false;
  return true;
}

// Whether no user can tell apart the values of this range, which are positive.
static bool is_blind_to(LLVMValueRef value, struct range range, int depth) {
  EACH_USER (user, value) {
    LLVMOpcode opcode = opcode_of(user);
    if (opcode == LLVMSwitch) {
      for (unsigned i = 1; i < LLVMGetNumSuccessors(user); i++)
        if (constant_of(LLVMGetSwitchCaseValue(user, i)) >= range.low)
          return false;
      continue;
    }
    if (LLVMGetNumOperands(user) < 2 || !is_small_constant(operand(user, 1)))
      return false;
    int64_t constant = constant_of(operand(user, 1));
    bool is_blind = false;
    if (opcode == LLVMICmp)
      is_blind = constant < range.low;
    else if (is_least(user))
      is_blind = constant >= 0 && constant <= range.low;
    else if (opcode == LLVMAdd && !depth && constant < 0 && constant > -range.low)
      is_blind = is_blind_to(user, (struct range){range.low + constant, range.high}, 1);
    else if (opcode == LLVMAnd && !depth && keeps_high_bits(constant, range.high))
      is_blind = is_blind_to(user, (struct range){range.low & ~15, range.high}, 1);
    if (!is_blind)
      return false;
  }
  return true;
}

static bool add_bytes(struct narrower *narrower, LLVMValueRef sum, LLVMValueRef part,
                      value_list *bytes, int depth) {
  if (fits(range_at(narrower, part, sum), BYTE, false)) {
    PUSH(&narrower->arena, *bytes, part);
    return bytes->count <= MAX_RECURSION;
  }
  return opcode_of(part) == LLVMAdd && depth < MAX_RECURSION &&
         add_bytes(narrower, sum, operand(part, 0), bytes, depth + 1) &&
         add_bytes(narrower, sum, operand(part, 1), bytes, depth + 1);
}

// A sum of bytes that is only compared with small numbers, as a count of neighbours is, may as well
// stop at 255.
static bool saturate_sum(struct narrower *narrower, LLVMValueRef sum) {
  value_list bytes = {0};
  if (opcode_of(sum) != LLVMAdd || !is_scalar(sum) || bits_of(sum) < SHORT ||
      !is_blind_to(sum, (struct range){UINT8_MAX, UINT8_MAX}, 0) ||
      !add_bytes(narrower, sum, sum, &bytes, 0) || bytes.count < 2 ||
      !is_blind_to(sum, (struct range){UINT8_MAX, (int64_t)UINT8_MAX * bytes.count}, 0))
    return false;
  build_before(narrower->ir, sum);
  LLVMValueRef total = NULL;
  EACH (byte, bytes) {
    LLVMValueRef part = build_at_width(narrower, byte, BYTE);
    total = total ? build_intrinsic(narrower->ir, "llvm.uadd.sat", VALUES(total, part)) : part;
  }
  EACH_USER (user, sum)
    bridge_drop_poison_flags(user);
  LLVMReplaceAllUsesWith(sum, LLVMBuildZExt(narrower->ir, total, LLVMTypeOf(sum), ""));
  return true;
}

static bool is_signed_operation(LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  return opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMAShr ||
         (opcode == LLVMICmp && LLVMGetICmpPredicate(value) >= LLVMIntSGT) ||
         ir_calls(value, "llvm.smin") || ir_calls(value, "llvm.smax");
}

// The constant of a shift or a division, or -1.
static int64_t amount_of(LLVMValueRef value) {
  return is_small_constant(operand(value, 1)) ? constant_of(operand(value, 1)) : -1;
}

// For an operation whose low bits follow from those of its operands. Returns how many it needs of
// them at this width, or zero if the width is too small.
static unsigned try_modular(struct narrower *narrower, struct node *node, unsigned width) {
  struct range range = range_at(narrower, node->value, node->value);
  node->is_negative = range.low < 0;
  return node->wanted <= width ? node->wanted : fits(range, width, node->is_negative) ? width : 0;
}

// The same for one that needs its operands whole. Extending the sign keeps the unsigned order too.
static unsigned try_exact(struct narrower *narrower, struct node *node, unsigned width, int count,
                          bool is_order) {
  bool as_signed = true, as_unsigned = true;
  for (int i = 0; i < count; i++) {
    struct range range = range_at(narrower, operand(node->value, i), node->value);
    as_signed &= fits(range, width, true);
    as_unsigned &= fits(range, width, false);
  }
  node->is_negative = !as_unsigned;
  node->is_signed = as_unsigned ? as_signed && is_order && width >= arch.narrowest_signed_order
                                : is_signed_operation(node->value);
  return as_unsigned || (as_signed && (is_order || node->is_signed)) ? width : 0;
}

// A division by a constant becomes a product.
static unsigned try_width(struct narrower *narrower, struct node *node, unsigned width) {
  LLVMValueRef value = node->value;
  switch (opcode_of(value)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
  case LLVMSelect:
  case LLVMPHI:
    return try_modular(narrower, node, width);
  case LLVMMul:
    return width >= arch.narrowest_product ? try_modular(narrower, node, width) : 0;
  case LLVMShl:
    return (uint64_t)amount_of(value) < width ? try_modular(narrower, node, width) : 0;
  case LLVMLShr:
  case LLVMAShr:
    if ((uint64_t)amount_of(value) >= width)
      return 0;
    return node->wanted + amount_of(value) <= width ? node->wanted + (unsigned)amount_of(value)
                                                    : try_exact(narrower, node, width, 1, false);
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem:
    return width >= arch.narrowest_product && amount_of(value) > 0
               ? try_exact(narrower, node, width, 2, false)
               : 0;
  case LLVMICmp:
    return try_exact(narrower, node, width, 2, true);
  default:
    if (ir_calls(value, "llvm.abs"))
      return fits(range_at(narrower, operand(value, 0), value), width, true) ? width : 0;
    return is_extreme(value) ? try_exact(narrower, node, width, 2, true) : 0;
  }
}

static void choose_width(struct narrower *narrower, struct node *node) {
  LLVMValueRef value = node->value;
  LLVMValueRef typical = opcode_of(value) == LLVMICmp ? operand(value, 0) : value;
  EACH_USER (user, value) { // the phi of a loop's header has not had its turn
    const struct node *next = map_get(&narrower->node_by_value, user);
    node->wanted = next && !next->is_carried ? node->wanted : ALL_BITS;
  }
  unsigned needs = 0;
  for (unsigned width = narrower->narrowest;
       !needs && !node->is_carried && is_scalar(typical) && width < bits_of(typical); width *= 2)
    if ((needs = try_width(narrower, node, width)))
      node->width = width;
  if (opcode_of(value) == LLVMTrunc && is_scalar(value)) {
    bridge_drop_poison_flags(value);
    needs = bits_of(value);
  }
  needs = needs ? needs : ALL_BITS;
  for (int i = 0; i < LLVMGetNumOperands(value); i++) {
    struct node *source = map_get(&narrower->node_by_value, operand(value, i));
    if (source && source->wanted < needs)
      source->wanted = needs;
  }
}

static LLVMValueRef build_phi(struct narrower *narrower, LLVMValueRef phi, unsigned width) {
  LLVMValueRef copy = LLVMBuildPhi(narrower->ir, LLVMIntTypeInContext(context_of(phi), width), "");
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    LLVMValueRef value = NULL;
    for (unsigned k = 0; k < i; k++) // a switch may come here twice
      value = LLVMGetIncomingBlock(phi, k) == from ? operand(copy, (int)k) : value;
    build_before(narrower->ir, terminator_of(from));
    ir_add_incoming(copy, value ? value : build_at_width(narrower, operand(phi, (int)i), width),
                    from);
  }
  build_before(narrower->ir, ir_after_phis(phi));
  return copy;
}

static LLVMValueRef build_narrow(struct narrower *narrower, const struct node *node) {
  static const char *const extremes[2][2] = {{"llvm.umax", "llvm.umin"},
                                             {"llvm.smax", "llvm.smin"}};
  LLVMBuilderRef ir = narrower->ir;
  LLVMValueRef value = node->value;
  LLVMOpcode opcode = opcode_of(value);
  if (opcode == LLVMPHI)
    return build_phi(narrower, value, node->width);
  int first = opcode == LLVMSelect;
  LLVMValueRef a = build_at_width(narrower, operand(value, first), node->width);
  if (ir_calls(value, "llvm.abs"))
    return build_intrinsic(ir, "llvm.abs", VALUES(a, build_truth(ir, false)));
  LLVMValueRef b = build_at_width(narrower, operand(value, first + 1), node->width);
  switch (opcode) {
  case LLVMSelect:
    return LLVMBuildSelect(ir, operand(value, 0), a, b, "");
  case LLVMCall:
    // A clamp at both ends becomes a pack.
    if (is_least(value) && node->is_signed && !node->is_negative && amount_of(value) == UINT8_MAX)
      a = build_intrinsic(ir, "llvm.smax", VALUES(a, LLVMConstNull(LLVMTypeOf(a))));
    return build_intrinsic(ir, extremes[node->is_signed][is_least(value)], VALUES(a, b));
  case LLVMICmp: {
    int predicate = LLVMGetICmpPredicate(value);
    if (predicate >= LLVMIntUGT)
      predicate += (node->is_signed - is_signed_operation(value)) * (LLVMIntSGT - LLVMIntUGT);
    return build_compare(ir, (LLVMIntPredicate)predicate, a, b);
  }
  case LLVMLShr:
  case LLVMAShr:
    return build_op(ir, node->is_signed ? LLVMAShr : LLVMLShr, a, b);
  case LLVMUDiv:
  case LLVMSDiv:
    return build_op(ir, node->is_signed ? LLVMSDiv : LLVMUDiv, a, b);
  case LLVMURem:
  case LLVMSRem:
    return build_op(ir, node->is_signed ? LLVMSRem : LLVMURem, a, b);
  default:
    return build_op(ir, opcode, a, b);
  }
}

// A quotient that is no integer is at least one part in |a| from the next, so no rounding gets
// there.
LLVMValueRef narrow_build_quotient(LLVMBuilderRef ir, LLVMOpcode opcode, LLVMValueRef a,
                                   LLVMValueRef b, LLVMTypeRef real) {
  LLVMOpcode to_real = opcode == LLVMSDiv ? LLVMSIToFP : LLVMUIToFP;
  LLVMValueRef dividend = LLVMBuildCast(ir, to_real, a, real, "");
  LLVMValueRef quotient = LLVMBuildFDiv(ir, dividend, LLVMBuildCast(ir, to_real, b, real, ""), "");
  return LLVMBuildCast(ir, opcode == LLVMSDiv ? LLVMFPToSI : LLVMFPToUI, quotient, LLVMTypeOf(a),
                       "");
}

static void choose_real(struct narrower *narrower, struct node *node) {
  enum { FLOAT_DIVIDEND_BITS = 21 };
  LLVMValueRef value = node->value;
  bool is_small = fits(range_at(narrower, operand(value, 0), value), FLOAT_DIVIDEND_BITS,
                       opcode_of(value) == LLVMSDiv);
  node->real = (is_small ? LLVMFloatTypeInContext : LLVMDoubleTypeInContext)(context_of(value));
}

static void rebuild(struct narrower *narrower, const struct node *node) {
  LLVMValueRef value = node->value;
  build_before(narrower->ir, value);
  LLVMValueRef result =
      node->real ? narrow_build_quotient(narrower->ir, opcode_of(value), operand(value, 0),
                                         operand(value, 1), node->real)
                 : build_narrow(narrower, node);
  ir_replace(value,
             LLVMBuildIntCast2(narrower->ir, result, LLVMTypeOf(value), node->is_negative, ""));
}

void narrow(LLVMValueRef kernel) {
  struct narrower narrower = {.flow = flow_analyse(kernel),
                              .ir = LLVMCreateBuilderInContext(context_of(kernel)),
                              .narrowest = SHORT};
  find_nodes(&narrower);
  bool saturated = false;
  for (int i = narrower.nodes.count - 1; i >= 0 && narrower.narrowest == BYTE; i--)
    saturated |= saturate_sum(&narrower, narrower.nodes.items[i]->value);
  if (saturated) {
    flow_free(narrower.flow);
    bridge_run_passes(kernel, "dce");
    narrower.flow = flow_analyse(kernel);
  }
  find_nodes(&narrower);
  for (int i = narrower.nodes.count - 1; i >= 0; i--)
    choose_width(&narrower, narrower.nodes.items[i]);
  EACH (node, narrower.nodes)
    if (lanes_is_quotient(node->value) && !node->is_carried &&
        ir_has_mark(kernel, NARROW_QUOTIENTS))
      choose_real(&narrower, node);
  EACH (node, narrower.nodes)
    if (node->width || node->real)
      rebuild(&narrower, node);
  flow_free(narrower.flow);
  LLVMDisposeBuilder(narrower.ir);
  if (narrower.nodes.count)
    bridge_run_passes(kernel, "dce");
  arena_free(&narrower.arena);
}
