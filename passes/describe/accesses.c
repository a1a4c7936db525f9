#include "passes/describe/accesses.h"

#include "passes/describe/slice.h"
#include "passes/normalise/pointers.h"

enum { MAX_ACCESSES = 2048, WIDEST_RANGE = 1 << 16 };

LLVMBasicBlockRef accesses_always_from(const struct nest *nest, LLVMBasicBlockRef block,
                                       const struct loop *outer) {
  for (struct loop *loop = nest_loop_of(nest, block); loop != outer; loop = loop->parent) {
    if (!loop->rectangular || loop->breaks || !flow_dominates(nest->flow, block, loop->latch))
      return NULL;
    block = loop->preheader;
  }
  return block;
}

uint32_t accesses_strided(const struct access *access) {
  uint32_t mask = 0;
  for (int depth = 0; depth <= access->loop->depth; depth++)
    mask |= (uint32_t)!is_zero(access->split.strides[depth]) << depth;
  return mask;
}

uint32_t accesses_mask(struct nest *nest, const struct access *access) {
  uint32_t mask = accesses_strided(access);
  EACH (term, access->split.terms)
    mask |= slice_of(nest, term.value).mask;
  return mask;
}

struct access *accesses_only_store(const struct nest *nest) {
  struct access *store = NULL;
  EACH (access, nest->accesses) {
    if (access->is_write && store)
      return NULL;
    store = access->is_write ? access : store;
  }
  return store;
}

int64_t accesses_constant_stride(const struct access *access, int depth) {
  const struct form *stride = access->split.strides[depth];
  int64_t value = form_is_constant(stride) ? form_constant_part(stride) : 0;
  return value < 0 ? -(uint64_t)value : value;
}

bool accesses_is_computed(const struct access *access) {
  EACH (term, access->split.terms)
    if (!term.is_row)
      return true;
  return false;
}

bool accesses_has_one_base(const struct access *access) {
  for (int i = 0; access->address && i < access->address->count; i++) {
    const struct monomial *monomial = &access->address->monomials[i];
    for (int k = 0; k < monomial->degree; k++)
      if (pointers_source(monomial->invariants[k]) &&
          (monomial->invariants[k] != access->array->base || monomial->variable))
        return false;
    if (monomial->variable && pointers_source(monomial->variable))
      return false;
  }
  return true;
}

const struct access *accesses_row_of(const struct nest *nest, LLVMValueRef term) {
  return pointers_source(term) ? nest_access(nest, pointers_source(term)) : NULL;
}

bool accesses_is_regular(const struct nest *nest, const struct access *access) {
  if (!access->address || access->split.terms.count != 1)
    return access->address && access->split.terms.count == 0;
  const struct term *term = access->split.terms.items;
  const struct access *row = accesses_row_of(nest, term->value);
  return row && row->frozen && LLVMGetAlignment(row->instruction) >= (unsigned)row->size &&
         form_equals(term->factor, 1) && accesses_is_regular(nest, row);
}

bool accesses_may_share_point(const struct nest *nest, const struct access *load) {
  EACH (store, nest->accesses)
    if (store->is_write && store->size == load->size &&
        (store->split.terms.count > 0) == (load->split.terms.count > 0) &&
        store->split.strides[load->loop->depth] == load->split.strides[load->loop->depth])
      return true;
  return false;
}

bool accesses_may_have_pivots(struct nest *nest) {
  EACH (store, nest->accesses)
    EACH (load, nest->accesses)
      if (store->is_write && !load->is_write && store->type == load->type &&
          (load->array == store->array || store->array->has_rows) &&
          accesses_mask(nest, store) & ~accesses_mask(nest, load) & ((1u << nest->band) - 1))
        return true;
  return false;
}

bool accesses_are_apart(struct nest *nest, const struct access *a, const struct access *b) {
  const struct form *distance = form_add(&nest->forms, a->address, -1, b->address);
  return form_is_constant(distance) &&
         (form_constant_part(distance) >= b->size || form_constant_part(distance) <= -a->size);
}

static bool are_other_members(struct nest *nest, const struct access *a, const struct access *b) {
  if (!a->address || !b->address)
    return false;
  const struct form *origins = form_add(&nest->forms, a->split.origin, -1, b->split.origin);
  int64_t distance = form_constant_part(origins);
  int64_t period =
      form_divisor(form_add(&nest->forms, origins, -distance, form_constant(&nest->forms, 1)), 0);
  period = form_divisor(form_add(&nest->forms, a->address, -1, a->split.origin), period);
  period = form_divisor(form_add(&nest->forms, b->address, -1, b->split.origin), period);
  int64_t place = period > 0 ? (distance % period + period) % period : 0;
  return place >= b->size && place <= period - a->size;
}

bool accesses_avoids_stores(struct nest *nest, const struct access *access) {
  if (!access->array->is_written)
    return true;
  EACH (store, nest->accesses)
    if (store->is_write && store->array == access->array && !are_other_members(nest, access, store))
      return false;
  return true;
}

void accesses_remove(struct nest *nest, const struct access *access) {
  map_put(nest->arena, &nest->access_by_instruction, access->instruction, NULL);
  LLVMInstructionEraseFromParent(access->instruction);
  int kept = 0;
  EACH (other, nest->accesses)
    if (other != access)
      nest->accesses.items[kept++] = other;
  nest->accesses.count = kept;
}

static struct split_form split_by_variables(struct nest *nest, const struct form *form) {
  struct split_form split = {.origin = form_factor(&nest->forms, form, NULL)};
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    split.strides[depth] = form_constant(&nest->forms, 0);
  for (int i = 0; i < form->count; i++) {
    LLVMValueRef variable = form->monomials[i].variable;
    if (!variable || (i && variable == form->monomials[i - 1].variable))
      continue;
    const struct form *factor = form_factor(&nest->forms, form, variable);
    if (form_is_counter(variable))
      split.strides[nest_loop_of(nest, block_of(variable))->depth] = factor;
    else
      PUSH(nest->arena, split.terms,
           {.value = variable,
            .factor = factor,
            .is_row = pointers_source(variable) != NULL,
            .probe = STENCIL_NONE});
  }
  return split;
}

// The part of an address that was a pointer, or else any term.
static LLVMValueRef find_base(const struct form *address) {
  LLVMValueRef base = NULL;
  for (int i = 0; i < address->count; i++) {
    const struct monomial *monomial = &address->monomials[i];
    LLVMValueRef value = monomial->degree ? monomial->invariants[0] : monomial->variable;
    if (monomial->coefficient != 1 || monomial->degree + (monomial->variable != NULL) != 1 ||
        form_is_counter(value))
      continue;
    if (pointers_source(value))
      return value;
    base = bits_of(value) == 64 ? value : base;
  }
  return base;
}

// Whether all that comes of an address is accesses.
static bool is_only_accessed(LLVMValueRef value) {
  EACH_USER (user, value) {
    LLVMOpcode opcode = opcode_of(user);
    bool derives = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMIntToPtr;
    if (derives ? !is_only_accessed(user) : !is_access(user) || ir_address(user) != value)
      return false;
  }
  return true;
}

static void find_variable(struct nest *nest, struct array *array) {
  LLVMValueRef pointer = pointers_source(array->base);
  if (pointer && LLVMIsAGlobalVariable(pointer) && !LLVMIsDeclaration(pointer) &&
      (LLVMGetLinkage(pointer) == LLVMExternalLinkage ||
       LLVMGetLinkage(pointer) == LLVMInternalLinkage ||
       LLVMGetLinkage(pointer) == LLVMPrivateLinkage))
    array->object_size = (int64_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(nest->module),
                                                    LLVMGlobalGetValueType(pointer));
  const struct input *input = nest_input(nest, pointer);
  if (input) {
    array->object_size = input->object_size;
    array->dead_after = input->dead_after && is_only_accessed(array->base);
  }
}

static struct array *array_of(struct nest *nest, struct map *arrays, LLVMValueRef base) {
  const struct access *row = accesses_row_of(nest, base);
  const void *key = row ? (const void *)row->array : base;
  struct array *array = map_get(arrays, key);
  if (array)
    return array;
  array = NEW(nest->arena, struct array);
  *array = (struct array){.index = nest->arrays.count, .private_index = STENCIL_NONE};
  if (nest_is_invariant(nest, base)) {
    array->base = base;
    find_variable(nest, array);
  }
  map_put(nest->arena, arrays, key, array);
  PUSH(nest->arena, nest->arrays, array);
  return array;
}

// The word that a loaded pointer is used as, or null.
static LLVMValueRef word_of(LLVMValueRef load) {
  LLVMValueRef word = is_pointer(load) ? ir_only_user(load) : NULL;
  return word && opcode_of(word) == LLVMPtrToInt ? word : NULL;
}

// Without type-based aliasing, every `a[i][j]` after a store loads `a[i]` again. One load does for
// all, on the assumption that the nest does not write the table.
static bool reuse_row(struct nest *nest, const struct access *access) {
  EACH (earlier, nest->accesses) {
    if (earlier->address != access->address || earlier->is_write || access->is_write ||
        !word_of(earlier->instruction) || !word_of(access->instruction) ||
        earlier->array->is_written || !loop_contains(earlier->loop, access->loop) ||
        !flow_precedes(nest->flow, word_of(earlier->instruction), access->instruction))
      continue;
    earlier->frozen = true;
    ir_replace(word_of(access->instruction), word_of(earlier->instruction));
    LLVMInstructionEraseFromParent(access->instruction);
    return true;
  }
  return false;
}

bool accesses_has_short_range(const struct nest *nest, LLVMValueRef term) {
  int64_t low, high;
  flow_range(nest->flow, term, &low, &high);
  return (uint64_t)high - (uint64_t)low <= WIDEST_RANGE;
}

void accesses_find_address(struct nest *nest, struct access *access) {
  fit_list fits = {0};
  access->address = form_of(&nest->forms, address_word(ir_address(access->instruction)), &fits);
  access->split = split_by_variables(nest, access->address);
  access->subscripts.count = 0;
  EACH (fit, fits)
    PUSH(nest->arena, access->subscripts, {fit, split_by_variables(nest, fit.form)});
}

static void add_access(struct nest *nest, struct map *arrays, LLVMValueRef instruction) {
  struct access *access = NEW(nest->arena, struct access);
  LLVMValueRef word = address_word(ir_address(instruction));
  access->instruction = instruction;
  access->loop = nest_loop_of(nest, block_of(instruction));
  access->type = ir_accessed_type(instruction);
  access->size = (int)ir_size_of(nest->module, access->type);
  access->is_write = opcode_of(instruction) == LLVMStore;
  access->always = accesses_always_from(nest, block_of(instruction), NULL);
  accesses_find_address(nest, access);
  if (reuse_row(nest, access))
    return;
  LLVMValueRef base = find_base(access->address);
  access->array = array_of(nest, arrays, base ? base : word);
  *(access->is_write ? &access->array->is_written : &access->array->is_read) = true;
  PUSH(nest->arena, nest->accesses, access);
  map_put(nest->arena, &nest->access_by_instruction, instruction, access);
}

bool accesses_find(struct nest *nest) {
  struct map arrays = {0};
  value_list instructions = {0};
  // Only a clause loads in the entry block, and nothing else needs that value.
  for (int i = 1; i < flow_block_count(nest->flow); i++)
    EACH_INSTRUCTION (instruction, flow_block(nest->flow, i))
      if (is_access(instruction) && !nest_is_private(nest, ir_address(instruction)))
        PUSH(nest->arena, instructions, instruction);
  EACH (instruction, instructions) {
    if (!nest_loop_of(nest, block_of(instruction)))
      return refuse(nest, "control-flow", instruction, "its exit is not a plain test");
    if (nest->accesses.count == MAX_ACCESSES)
      return refuse(nest, "too-large", NULL, "it has more than %d accesses; split it",
                    MAX_ACCESSES);
    add_access(nest, &arrays, instruction);
  }
  return true;
}

bool accesses_check_chain(struct nest *nest, const struct access *access) {
  value_list level = {0};
  PUSH(nest->arena, level, ir_address(access->instruction));
  for (int length = 0; level.count && length < LONGEST_CHAIN; length++) {
    value_list next = {0};
    struct map seen = {0};
    EACH (value, level) {
      if (nest_is_invariant(nest, value) || LLVMIsAPHINode(value) || map_get(&seen, value) ||
          !(is_integer(value) || is_pointer(value)))
        continue;
      map_put(nest->arena, &seen, value, value);
      for (int i = 0; i < LLVMGetNumOperands(value); i++)
        PUSH(nest->arena, next, operand(value, i));
    }
    level = next;
  }
  return !level.count ||
         refuse(nest, "too-large", access->instruction,
                "the address of %s comes from a chain of more than %d operations; compute it "
                "from the counters in fewer steps",
                spell_access(nest, access->instruction), LONGEST_CHAIN);
}
