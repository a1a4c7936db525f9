#include "passes/describe/privates.h"

#include "passes/describe/accesses.h"
#include "passes/describe/result_web.h"
#include "passes/describe/slice.h"
#include "passes/support/marker.h"

static access_list accesses_of(struct nest *nest, const struct array *array) {
  access_list list = {0};
  EACH (access, nest->accesses)
    if (access->array == array)
      PUSH(nest->arena, list, access);
  return list;
}

static bool clause_names(struct nest *nest, const struct array *array, int kind) {
  EACH (item, nest->clause_items) {
    const struct form *address = form_of(&nest->forms, item.address, NULL);
    for (int i = 0; item.kind == kind && i < address->count; i++)
      if (address->monomials[i].degree == 1 && address->monomials[i].invariants[0] == array->base)
        return true;
  }
  return false;
}

// How the store of `h[k] += x` combines, or scratch if it is no such thing.
static enum stencil_private_kind update_kind(struct nest *nest, struct access *load) {
  LLVMValueRef old = load->instruction, update = ir_only_user(old);
  if (update && is_resize(update) && opcode_of(update) != LLVMTrunc)
    update = ir_only_user(old = update);
  LLVMValueRef value = update, store = update ? ir_only_user(update) : NULL;
  if (store && is_resize(store))
    store = ir_only_user(value = store);
  struct access *partner = store ? nest_access(nest, store) : NULL;
  if (!partner || operand(store, 0) != value || partner->address != load->address ||
      partner->type != load->type || block_of(store) != block_of(load->instruction))
    return STENCIL_SCRATCH;
  for (LLVMValueRef at = load->instruction; (at = LLVMGetNextInstruction(at)) != store;)
    if (nest_access(nest, at) && nest_access(nest, at)->array == load->array)
      return STENCIL_SCRATCH;

  LLVMOpcode opcode = opcode_of(update);
  if ((opcode == LLVMSub || opcode == LLVMFSub) && operand(update, 0) == old)
    opcode = opcode == LLVMSub ? LLVMAdd : LLVMFAdd;
  if (ir_calls(update, "llvm.fma") && operand(update, 2) == old)
    opcode = LLVMFAdd;
  switch (opcode) {
  case LLVMAdd:
    return STENCIL_ADD;
  case LLVMAnd:
    return STENCIL_AND;
  case LLVMOr:
    return STENCIL_OR;
  case LLVMXor:
    return STENCIL_XOR;
  case LLVMFAdd:
    return STENCIL_FLOAT_ADD;
  case LLVMFMul:
    return STENCIL_FLOAT_MULTIPLY;
  default:
    return STENCIL_SCRATCH;
  }
}

// Integers are taken for a histogram only where they look like one. `count[i] += x` in a time loop
// is better served by the loop over i.
static bool looks_reduced(struct nest *nest, const struct access *access, bool is_float) {
  uint32_t strided = accesses_strided(access), data = 0;
  EACH (term, access->split.terms) {
    if (term.is_row)
      return false;
    data |= slice_of(nest, term.value).mask;
  }
  return is_float || (!(strided & 1) && (data & 1) && !nest->clauses->independent);
}

// Whether or not a clause allows it.
static enum stencil_private_kind reduction_kind(struct nest *nest, access_list accesses) {
  enum stencil_private_kind kind = STENCIL_SCRATCH;
  LLVMTypeRef type = accesses.items[0]->type;
  LLVMTypeKind type_kind = LLVMGetTypeKind(type);
  bool is_float = type_kind == LLVMFloatTypeKind || type_kind == LLVMDoubleTypeKind, looks = false;
  int size = accesses.items[0]->size, balance = 0;
  if ((!is_float && type_kind != LLVMIntegerTypeKind) || size > 8 || (size & (size - 1)))
    return STENCIL_SCRATCH;
  EACH (access, accesses) {
    balance += access->is_write ? 1 : -1;
    looks |= looks_reduced(nest, access, is_float);
    if (access->is_write)
      continue;
    enum stencil_private_kind own = update_kind(nest, access);
    if (own == STENCIL_SCRATCH || (kind != STENCIL_SCRATCH && own != kind) ||
        access->type != type || LLVMGetAlignment(access->instruction) < (unsigned)size)
      return STENCIL_SCRATCH;
    kind = own;
  }
  return balance == 0 && looks ? kind : STENCIL_SCRATCH;
}

// Adds the writes that are sure to come before a read at its point. The runtime checks that they
// cover it; here it is enough that they might.
static bool find_covers(struct nest *nest, access_list accesses, struct access *read) {
  bool plausible = false;
  EACH (write, accesses) {
    if (!write->is_write)
      continue;
    const struct loop *common = write->loop;
    while (!loop_contains(common, read->loop))
      common = common->parent;
    uint32_t mask = accesses_mask(nest, write), shared = (2u << common->depth) - 1;
    LLVMBasicBlockRef block = block_of(write->instruction);
    LLVMBasicBlockRef from = accesses_always_from(nest, block, common);
    bool precedes =
        from && flow_precedes(nest->flow, from == block ? write->instruction : terminator_of(from),
                              read->instruction);
    if (precedes && from == block && write->address == read->address && write->size >= read->size)
      return read->covered = true;
    bool recurs = write->loop == read->loop && mask == 1u << common->depth && common->parent &&
                  accesses_mask(nest, read) == mask && write->address != read->address &&
                  accesses_always_from(nest, block, common->parent);
    if (write->split.terms.count || (!recurs && !(precedes && !(mask & shared))))
      continue;
    PUSH(nest->arena, nest->covers, {read->index, write->index, recurs});
    plausible |= mask || is_zero(read->split.strides[read->loop->depth]);
  }
  return plausible;
}

// How many of the outer loops may each have their own copy; zero if it is no scratch.
static int scratch_depth(struct nest *nest, const struct array *array, access_list accesses) {
  int depth = STENCIL_MAX_DEPTH, covers = nest->covers.count;
  EACH (access, accesses) {
    uint32_t mask = access->is_write ? accesses_strided(access) : 0;
    // The real array must end as the last iteration alone would leave it.
    if (access->is_write && !array->dead_after && (access->split.terms.count || !access->always))
      return 0;
    int own = __builtin_ctz(mask | 2u << access->loop->depth);
    depth = own < depth ? own : depth;
  }
  EACH (access, accesses)
    if (depth && !access->is_write && !find_covers(nest, accesses, access))
      depth = 0;
  if (depth == 0)
    nest->covers.count = covers;
  return depth;
}

// A loop that only repeats itself, as in a benchmark, is not worth calling parallel.
static bool has_lasting_effect(struct nest *nest) {
  EACH (access, nest->accesses)
    if (access->is_write && (accesses_mask(nest, access) & 1))
      return true;
  EACH (result, nest->results)
    if (result->kind != RESULT_LAST)
      return true;
  return false;
}

static bool lacks_clause(struct nest *nest, const struct array *array,
                         enum stencil_private_kind kind) {
  return kind >= STENCIL_FLOAT_ADD &&
         !clause_names(nest, array, kind == STENCIL_FLOAT_ADD ? MARKER_SUM : MARKER_PRODUCT);
}

char privates_missing_clause(struct nest *nest, const struct array *array) {
  enum stencil_private_kind kind =
      array->base ? reduction_kind(nest, accesses_of(nest, array)) : STENCIL_SCRATCH;
  return !lacks_clause(nest, array, kind) ? 0 : kind == STENCIL_FLOAT_ADD ? '+' : '*';
}

int privates_find(struct nest *nest) {
  int deepest = STENCIL_MAX_DEPTH;
  EACH (array, nest->arrays) {
    if (!array->base || !array->is_written || !array->is_read ||
        nest->private_count == STENCIL_MAX_PRIVATE)
      continue;
    access_list accesses = accesses_of(nest, array);
    array->private_kind = reduction_kind(nest, accesses);
    if (lacks_clause(nest, array, array->private_kind))
      array->private_kind = STENCIL_SCRATCH;
    if (array->private_kind == STENCIL_SCRATCH) {
      int depth = has_lasting_effect(nest) ? scratch_depth(nest, array, accesses) : 0;
      if (depth == 0)
        continue;
      deepest = depth < deepest ? depth : deepest;
    }
    array->private_index = nest->private_count++;
  }
  return deepest;
}
