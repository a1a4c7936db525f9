// ScalarEvolution cannot move an extension inside `i * n + j` unless it proves that no point of the
// loop overflows, and it has no place for a row pointer. Here the nsw of an access that happens is
// enough, and where C gives none, the extension becomes an assumption for the runtime to check.
#include "passes/support/form.h"

#include "passes/support/counters.h"

enum { MAX_MONOMIALS = 48 };

// A value is congruent to its form, modulo its width; `as_signed` and `as_unsigned` say whether the
// form is exactly its sign or zero extension.
struct reading {
  const struct form *form;
  bool as_signed, as_unsigned;
  fit_list fits;
};

bool form_is_invariant(const struct forms *forms, LLVMValueRef value) {
  return !LLVMIsAInstruction(value) || block_of(value) == forms->entry;
}

bool form_is_counter(LLVMValueRef value) {
  return LLVMIsAPHINode(value) && ir_tag(value, COUNTER_TAG) >= 0;
}

// Numbers in the order of first use make the output independent of addresses.
static intptr_t number_of(struct forms *forms, LLVMValueRef value) {
  if (value && !map_get(&forms->numbers, value))
    map_put(forms->arena, &forms->numbers, value, (void *)(forms->numbers.count + 1));
  return value ? (intptr_t)map_get(&forms->numbers, value) : 0;
}

static intptr_t compare(struct forms *forms, const struct monomial *a, const struct monomial *b) {
  if (a->variable != b->variable)
    return number_of(forms, a->variable) - number_of(forms, b->variable);
  for (int i = 0; i < a->degree && i < b->degree; i++)
    if (a->invariants[i] != b->invariants[i])
      return number_of(forms, a->invariants[i]) - number_of(forms, b->invariants[i]);
  return a->degree - b->degree;
}

static bool has_monomials(struct forms *forms, const struct form *form,
                          const struct monomial *monomials, int count) {
  for (int i = 0; form->count == count && i < count; i++)
    if (form->monomials[i].coefficient != monomials[i].coefficient ||
        compare(forms, &form->monomials[i], &monomials[i]) != 0)
      return false;
  return form->count == count;
}

// Sorts and adds up the monomials, in place, and returns their form.
static const struct form *make(struct forms *forms, struct monomial *monomials, int count) {
  int sorted = 0, kept = 0;
  for (int i = 0; i < count; i++) {
    struct monomial next = monomials[i];
    int at = sorted;
    while (at > 0 && compare(forms, &monomials[at - 1], &next) > 0)
      at--;
    if (at > 0 && compare(forms, &monomials[at - 1], &next) == 0) {
      monomials[at - 1].coefficient += (uint64_t)next.coefficient;
      continue;
    }
    memmove(&monomials[at + 1], &monomials[at], sizeof next * (size_t)(sorted++ - at));
    monomials[at] = next;
  }
  uint64_t hash = 0;
  for (int i = 0; i < sorted; i++) {
    if (monomials[i].coefficient == 0)
      continue;
    monomials[kept++] = monomials[i];
    hash = hash_mix(hash_mix(hash, monomials[i].coefficient), (uintptr_t)monomials[i].variable);
    for (int k = 0; k < monomials[i].degree; k++)
      hash = hash_mix(hash, (uintptr_t)monomials[i].invariants[k]);
  }
  struct form *form;
  for (hash |= 1; (form = map_get(&forms->unique, (void *)hash)); hash += 2)
    if (has_monomials(forms, form, monomials, kept))
      return form;
  form = arena_allocate(forms->arena, sizeof *form + sizeof *monomials * (size_t)kept);
  form->count = kept;
  memcpy(form->monomials, monomials, sizeof *monomials * (size_t)kept);
  map_put(forms->arena, &forms->unique, (void *)hash, form);
  return form;
}

const struct form *form_constant(struct forms *forms, int64_t value) {
  return make(forms, &(struct monomial){.coefficient = value}, 1);
}

const struct form *form_add(struct forms *forms, const struct form *a, int64_t scale,
                            const struct form *b) {
  struct monomial sum[a->count + b->count + 1];
  memcpy(sum, a->monomials, sizeof *sum * (size_t)a->count);
  for (int i = 0; i < b->count; i++) {
    sum[a->count + i] = b->monomials[i];
    sum[a->count + i].coefficient *= (uint64_t)scale;
  }
  return make(forms, sum, a->count + b->count);
}

// The monomials with one variable, given another.
static const struct form *pick(struct forms *forms, const struct form *form, LLVMValueRef variable,
                               LLVMValueRef replacement) {
  struct monomial part[form->count + 1];
  int count = 0;
  for (int i = 0; i < form->count; i++)
    if (form->monomials[i].variable == variable) {
      part[count] = form->monomials[i];
      part[count++].variable = replacement;
    }
  return make(forms, part, count);
}

const struct form *form_factor(struct forms *forms, const struct form *form,
                               LLVMValueRef variable) {
  return pick(forms, form, variable, NULL);
}

const struct form *form_part(struct forms *forms, const struct form *form, LLVMValueRef variable) {
  return pick(forms, form, variable, variable);
}

int64_t form_constant_part(const struct form *form) {
  const struct monomial *first = form->monomials;
  return form->count && !first->variable && !first->degree ? first->coefficient : 0;
}

int64_t form_divisor(const struct form *form, int64_t other) {
  uint64_t divisor = (uint64_t)other;
  for (int i = 0; i < form->count; i++) {
    int64_t coefficient = form->monomials[i].coefficient;
    for (uint64_t next = coefficient < 0 ? -(uint64_t)coefficient : (uint64_t)coefficient; next;) {
      uint64_t rest = divisor % next;
      divisor = next;
      next = rest;
    }
  }
  return (int64_t)divisor;
}

bool form_is_constant(const struct form *form) {
  return form->count == (form_constant_part(form) != 0);
}

// Null if that is no form, or too large a one.
static const struct form *multiply(struct forms *forms, const struct form *a,
                                   const struct form *b) {
  struct monomial products[MAX_MONOMIALS];
  if (a->count * b->count > MAX_MONOMIALS)
    return NULL;
  for (int i = 0; i < a->count * b->count; i++) {
    const struct monomial *x = &a->monomials[i / b->count], *y = &b->monomials[i % b->count];
    struct monomial *product = &products[i];
    if ((x->variable && y->variable) || x->degree + y->degree > MAX_DEGREE)
      return NULL;
    *product = *x;
    product->coefficient *= (uint64_t)y->coefficient;
    product->variable = x->variable ? x->variable : y->variable;
    for (int k = 0; k < y->degree; k++) {
      int at = product->degree++;
      for (;
           at && number_of(forms, product->invariants[at - 1]) > number_of(forms, y->invariants[k]);
           at--)
        product->invariants[at] = product->invariants[at - 1];
      product->invariants[at] = y->invariants[k];
    }
  }
  return make(forms, products, a->count * b->count);
}

// The value as an invariant or a variable of its own.
static struct reading opaque(struct forms *forms, LLVMValueRef value) {
  struct monomial monomial = {.coefficient = 1, .variable = value};
  if (form_is_invariant(forms, value))
    monomial = (struct monomial){.coefficient = 1, .degree = 1, .invariants = {value}};
  number_of(forms, value);
  return (struct reading){make(forms, &monomial, 1), true, opcode_of(value) == LLVMZExt, {0}};
}

static void add_fits(struct forms *forms, fit_list *list, fit_list more) {
  EACH (fit, more) {
    bool known = false;
    EACH (old, *list)
      known |= old.form == fit.form && old.bits == fit.bits && old.is_signed == fit.is_signed;
    if (!known)
      PUSH(forms->arena, *list, fit);
  }
}

enum { CHOICE_DEPTH = 6, INDEX_DEPTH = 10 }; // beyond which a value counts as data

static struct reading read(struct forms *forms, LLVMValueRef value, int depth);

static struct reading read_arithmetic(struct forms *forms, LLVMValueRef value, int depth) {
  LLVMOpcode opcode = opcode_of(value);
  struct reading a = read(forms, operand(value, 0), depth);
  struct reading b = read(forms, operand(value, 1), depth);
  struct reading result = {
      .as_signed = a.as_signed && b.as_signed && (opcode == LLVMOr || LLVMGetNSW(value)),
      .as_unsigned = a.as_unsigned && b.as_unsigned && (opcode == LLVMOr || LLVMGetNUW(value))};
  if (opcode == LLVMShl) {
    int64_t shift = form_is_constant(b.form) ? form_constant_part(b.form) : -1;
    if (shift >= 0 && shift < (int64_t)bits_of(value) - 1)
      result.form = multiply(forms, a.form, form_constant(forms, (int64_t)1 << shift));
  } else if (opcode == LLVMMul) {
    result.form = multiply(forms, a.form, b.form);
  } else if (a.form->count + b.form->count <= 2 * MAX_MONOMIALS) {
    result.form = form_add(forms, a.form, opcode == LLVMSub ? -1 : 1, b.form);
  }
  add_fits(forms, &result.fits, a.fits);
  add_fits(forms, &result.fits, b.fits);
  return result;
}

static bool depends_on_data(LLVMValueRef value, const struct forms *forms, int depth) {
  if (form_is_invariant(forms, value) || form_is_counter(value))
    return false;
  if (opcode_of(value) == LLVMLoad || opcode_of(value) == LLVMPHI || depth == 0)
    return true;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (depends_on_data(operand(value, i), forms, depth - 1))
      return true;
  return false;
}

static struct reading read_extension(struct forms *forms, LLVMValueRef value, int depth) {
  struct reading source = read(forms, operand(value, 0), depth);
  bool is_signed = opcode_of(value) == LLVMSExt;
  struct reading result = {source.form, true, !is_signed, {0}};
  add_fits(forms, &result.fits, source.fits);
  if (is_signed ? source.as_signed : source.as_unsigned || (source.as_signed && LLVMGetNNeg(value)))
    return result;

  // Wrapping is an accident in a subscript made of counters, but the very point in `(uint8_t)x`.
  bool has_counter = false, has_term = false;
  LLVMValueRef index = NULL;
  for (int i = 0; i < source.form->count; i++) {
    LLVMValueRef variable = source.form->monomials[i].variable;
    has_counter |= variable && form_is_counter(variable);
    has_term |= variable && !form_is_counter(variable);
    // A clamped row and a clamped column are as good as counters.
    if (variable && variable != index && !depends_on_data(variable, forms, INDEX_DEPTH)) {
      has_counter |= index != NULL;
      index = variable;
    }
  }
  struct fit fit = {source.form, bits_of(operand(value, 0)), is_signed};
  if (!has_counter || fit.bits > 32 || fit.bits < 8 || (has_term && fit.bits < 32))
    return (struct reading){0};
  add_fits(forms, &result.fits, (fit_list){&fit, 1});
  return result;
}

// In `flux > 0 ? j - 1 : j + 1` the data chooses only a distance, so no inspector need read it.
static struct reading read_choice(struct forms *forms, LLVMValueRef value, int depth) {
  if (!depends_on_data(operand(value, 0), forms, CHOICE_DEPTH))
    return (struct reading){0};
  struct reading yes = read(forms, operand(value, 1), depth);
  struct reading no = read(forms, operand(value, 2), depth);
  const struct form *distance = form_add(forms, yes.form, -1, no.form);
  // True extends to -1.
  const struct form *chosen = multiply(forms, distance, opaque(forms, operand(value, 0)).form);
  if (!chosen || yes.fits.count || no.fits.count)
    return (struct reading){0};
  return (struct reading){form_add(forms, no.form, -1, chosen),
                          yes.as_signed && no.as_signed,
                          yes.as_unsigned && no.as_unsigned,
                          {0}};
}

// The form is null where the value must stay opaque.
static struct reading read_instruction(struct forms *forms, LLVMValueRef value, int depth) {
  switch (opcode_of(value)) {
  case LLVMOr:
    return LLVMGetIsDisjoint(value) ? read_arithmetic(forms, value, depth) : (struct reading){0};
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
    return read_arithmetic(forms, value, depth);
  case LLVMSExt:
  case LLVMZExt:
    return read_extension(forms, value, depth);
  case LLVMSelect:
    return read_choice(forms, value, depth);
  case LLVMFreeze:
    return ir_metadata(value, WHOLE_TAG) ? (struct reading){0}
                                         : read(forms, operand(value, 0), depth);
  case LLVMTrunc: {
    if (bits_of(operand(value, 0)) > 64 || form_is_invariant(forms, value))
      return (struct reading){0};
    struct reading result = read(forms, operand(value, 0), depth);
    result.as_signed &= LLVMGetNSW(value) != 0;
    result.as_unsigned &= LLVMGetNUW(value) != 0;
    return result;
  }
  default:
    return (struct reading){0};
  }
}

static struct reading read(struct forms *forms, LLVMValueRef value, int depth) {
  if (is_small_constant(value))
    return (struct reading){
        form_constant(forms, constant_of(value)), true, constant_of(value) >= 0, {0}};
  struct reading *reading = map_get(&forms->known, value);
  if (reading)
    return *reading;
  reading = NEW(forms->arena, struct reading);
  if (depth < LONGEST_CHAIN)
    *reading = read_instruction(forms, value, depth + 1);
  if (!reading->form)
    *reading = opaque(forms, value);
  if (bits_of(value) == 64)
    reading->as_signed = reading->as_unsigned = true;
  map_put(forms->arena, &forms->known, value, reading);
  return *reading;
}

const struct form *form_of(struct forms *forms, LLVMValueRef value, fit_list *fits) {
  struct reading reading = read(forms, value, 0);
  if (fits)
    add_fits(forms, fits, reading.fits);
  return reading.form;
}

LLVMValueRef form_build(LLVMBuilderRef builder, const struct form *form,
                        LLVMValueRef (*build)(void *context, LLVMValueRef value), void *context) {
  LLVMValueRef sum = NULL;
  // The constant comes last, so that neighbours share the rest.
  for (int i = form_constant_part(form) != 0; i < form->count; i++) {
    const struct monomial *monomial = &form->monomials[i];
    LLVMValueRef product = NULL;
    for (int k = 0; k < monomial->degree + (monomial->variable != NULL); k++) {
      LLVMValueRef factor = LLVMBuildSExtOrBitCast(
          builder,
          build(context, k < monomial->degree ? monomial->invariants[k] : monomial->variable),
          build_word_type(builder), "");
      product = product ? build_op(builder, LLVMMul, product, factor) : factor;
    }
    product = build_op_constant(builder, LLVMMul, product, monomial->coefficient);
    sum = sum ? build_op(builder, LLVMAdd, sum, product) : product;
  }
  return sum ? build_op_constant(builder, LLVMAdd, sum, form_constant_part(form))
             : build_word(builder, form_constant_part(form));
}
