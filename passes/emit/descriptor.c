#include "passes/emit/descriptor.h"

#include "passes/describe/accesses.h"
#include "passes/describe/apart.h"
#include "passes/describe/slice.h"
#include "passes/emit/emitter.h"
#include "passes/emit/rules.h"
#include "passes/emit/sequences.h"
#include "passes/emit/verify_calls.h"
#include "passes/kernel/extremes.h"
#include "passes/kernel/result_state.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/trust.h"
#include "passes/plan/fusion.h"
#include "passes/plan/lanes.h"
#include "passes/plan/shortcuts.h"
#include "passes/support/names.h"

#include <stdlib.h>

static int add_text(struct emitter *emitter, const char *string) {
  int offset = emitter->text.count;
  do
    PUSH(emitter->nest->arena, emitter->text, *string);
  while (*string++);
  return offset;
}

static void set_split(struct emitter *emitter, struct stencil_access *entry,
                      const struct split_form *split) {
  struct words *words = &emitter->kernels->words;
  struct forms *forms = &emitter->nest->forms;
  entry->offset = form_constant_part(split->origin);
  entry->base = words_for_form(
      words, form_add(forms, split->origin, -1, form_constant(forms, entry->offset)));
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    entry->strides[depth] =
        split->strides[depth] ? words_for_form(words, split->strides[depth]) : 0;
  entry->term_count = split->terms.count;
  EACH (term, split->terms)
    entry->terms[term_at] = (struct stencil_term){term.low,
                                                  term.high,
                                                  term.ranged,
                                                  term.probe,
                                                  words_for_form(words, term.factor),
                                                  term.is_row,
                                                  term.bounded_by,
                                                  0};
}

// Accesses to the same addresses share an entry; that is how the runtime knows `a[f(i)] += x` for
// one access. Returns the index.
static int add_entry(struct emitter *emitter, struct stencil_access entry, LLVMValueRef instruction,
                     bool shares) {
  enum { MERGED = STENCIL_READ | STENCIL_WRITE | STENCIL_ALWAYS | STENCIL_FROZEN };
  for (int i = 0; shares && i < emitter->accesses.count; i++) {
    struct stencil_access *old = &emitter->accesses.items[i], same = entry;
    same.name = old->name;
    same.type = old->type;
    same.flags = (entry.flags & ~MERGED) | (old->flags & MERGED);
    if (old->offset != same.offset || memcmp(old, &same, sizeof same) != 0 ||
        ((old->flags | entry.flags) & STENCIL_WRITE && (old->flags | entry.flags) & STENCIL_FROZEN))
      continue;
    if (entry.flags & STENCIL_WRITE && old->type != STENCIL_UNSPECIFIED)
      old->type = entry.type;
    old->flags = (old->flags | entry.flags) &
                 (old->flags & entry.flags & STENCIL_ALWAYS ? ~0 : ~STENCIL_ALWAYS);
    return i;
  }
  entry.name = add_text(emitter, spell_access(emitter->nest, instruction));
  PUSH(emitter->nest->arena, emitter->accesses, entry);
  return emitter->accesses.count - 1;
}

static bool has_computed_store(const struct nest *nest, const struct array *array) {
  EACH (access, nest->accesses)
    if (access->array == array && access->is_write && accesses_is_computed(access))
      return true;
  return false;
}

static int add_access(struct emitter *emitter, const struct access *access) {
  const struct nest *nest = emitter->nest;
  struct stencil_access entry;
  memset(&entry, 0, sizeof entry);
  entry.loop = access->loop->index;
  entry.array = access->array->index;
  entry.guard_count = access->guards.count;
  EACH (guard, access->guards)
    entry.guards[guard_at] = guard;

  EACH (subscript, access->subscripts) {
    struct stencil_access check = entry;
    set_split(emitter, &check, &subscript.split);
    check.size = (int32_t)subscript.fit.bits;
    check.flags = subscript.fit.is_signed ? STENCIL_FITS_SIGNED : STENCIL_FITS_UNSIGNED;
    add_entry(emitter, check, access->instruction, true);
  }
  set_split(emitter, &entry, &access->split);
  entry.size = access->size;
  entry.bounded_by = access->bounded_by;
  entry.type = verify_access_type(nest, access);
  entry.origin = access->array->base && !access->array->has_rows
                     ? words_for_value(&emitter->kernels->words, access->array->base)
                     : STENCIL_NONE;
  entry.flags =
      (access->is_write ? STENCIL_WRITE : STENCIL_READ) | (access->always ? STENCIL_ALWAYS : 0) |
      (plan_for(nest, access)->frozen ? STENCIL_FROZEN : 0) |
      (access->covered ? STENCIL_COVERED : 0) | (access->distinct ? STENCIL_DISTINCT : 0) |
      (access->speculated ? STENCIL_SPECULATED : 0);
  if (apart_from_writes(emitter->nest, access))
    entry.flags |= STENCIL_APART;
  if (nest->clauses->independent && has_computed_store(nest, access->array))
    entry.flags |= STENCIL_INDEPENDENT;
  // Two terms are the same value only if they are the same probe.
  bool shares = access->array->private_index == STENCIL_NONE;
  EACH (term, access->split.terms)
    shares &= term.probe != STENCIL_NONE || !access->array->is_written;
  return add_entry(emitter, entry, access->instruction, shares);
}

static void add_cell(struct emitter *emitter, LLVMValueRef marker) {
  struct nest *nest = emitter->nest;
  bool writes = ir_calls(marker, WRITE_BACK_MARKER);
  struct stencil_access entry;
  memset(&entry, 0, sizeof entry);
  entry.base = words_for_value(&emitter->kernels->words, address_word(operand(marker, 0)));
  entry.size = writes ? (int32_t)ir_size_of(nest->module, LLVMTypeOf(operand(marker, 1)))
                      : (int32_t)constant_of(operand(marker, 1));
  entry.flags = STENCIL_CELL | (writes ? STENCIL_WRITE : STENCIL_READ);
  entry.type = writes ? verify_type(LLVMTypeOf(operand(marker, 1))) : STENCIL_INTEGER;
  entry.loop = entry.array = entry.origin = STENCIL_NONE;
  add_entry(emitter, entry, marker, false);
}

static void emit_probes(struct emitter *emitter) {
  struct nest *nest = emitter->nest;
  LIST(struct stencil_probe) probes = {0};
  LIST(int32_t) sources = {0};
  EACH (probe, nest->probes) {
    int first = sources.count;
    EACH (access, nest->accesses)
      EACH (load, probe.loads)
        if (load == access) {
          PUSH(nest->arena, sources, emitter->entries[access_at]);
          break;
        }
    PUSH(nest->arena, probes,
         {probe.mask, first, sources.count - first, extremes_eldest(nest, probe_at) - probe_at});
  }
  SET_TABLE(emitter, probes, probe_count, probes);
  MEMBER(emitter, sources) = emit_bytes(emitter, sources.items, sizeof(int32_t) * sources.count);
}

// Makes `a` take in `b`, if that follows it in memory and is alike in all else.
static bool joins(struct stencil_access *a, const struct stencil_access *b) {
  struct stencil_access same;
  memcpy(&same, b, sizeof same);
  same.offset = a->offset, same.size = a->size, same.name = a->name;
  enum { PLAIN = STENCIL_READ | STENCIL_WRITE | STENCIL_ALWAYS | STENCIL_FROZEN };
  if (a->offset + a->size != b->offset || a->flags & ~PLAIN || a->term_count ||
      memcmp(a, &same, sizeof same) != 0)
    return false;
  a->size += b->size;
  return true;
}

static int by_offset(const void *a, const void *b) {
  int64_t first = ((const struct stencil_access *)a)->offset,
          second = ((const struct stencil_access *)b)->offset;
  return first != second ? (first > second) - (first < second)
                         : memcmp(a, b, sizeof(struct stencil_access));
}

// The check takes each pair of entries, so the elements of a small matrix had better be one.
static void join_entries(struct emitter *emitter) {
  struct stencil_access *entries = emitter->accesses.items;
  qsort(entries, (size_t)emitter->accesses.count, sizeof *entries, by_offset);
  int kept = 0;
  for (int i = 0; i < emitter->accesses.count; i++) {
    int into = 0;
    while (into < kept && !joins(&entries[into], &entries[i]))
      into++;
    if (into == kept)
      memmove(&entries[kept++], &entries[i], sizeof *entries);
  }
  emitter->accesses.count = kept;
}

static void emit_accesses(struct emitter *emitter) {
  struct nest *nest = emitter->nest;
  int *entries = emitter->entries = NEW_ARRAY(nest->arena, int, nest->accesses.count);
  nest->plan->entries = entries;
  LIST(struct stencil_private) privates = {
      NEW_ARRAY(nest->arena, struct stencil_private, nest->private_count), nest->private_count};
  EACH (access, nest->accesses) {
    const struct array *array = access->array;
    entries[access_at] = add_access(emitter, access);
    if (array->private_index != STENCIL_NONE)
      privates.items[array->private_index] =
          (struct stencil_private){array->index, array->private_kind, access->size};
  }
  EACH (store, nest->accesses)
    if (store->is_write && shortcuts_is_copy(nest))
      emitter->accesses.items[entries[store_at]].copied =
          entries[shortcuts_find_copied(nest, store)->index] + 1;
  EACH (cell, nest->cells)
    add_cell(emitter, cell);
  emit_probes(emitter);
  LIST(struct stencil_cover) covers = {0};
  EACH (cover, nest->covers)
    PUSH(nest->arena, covers, {entries[cover.read], entries[cover.write], cover.same_loop});
  if (nest->is_huge && !nest->probes.count &&
      !nest->covers.count) // or else entries are referred to
    join_entries(emitter);
  SET_TABLE(emitter, accesses, access_count, emitter->accesses);
  SET_TABLE(emitter, privates, private_count, privates);
  SET_TABLE(emitter, covers, cover_count, covers);
  SET_NUMBER(emitter, array_count, nest->arrays.count);
  const struct access *copied = fusion_find_copied(nest);
  SET_NUMBER(emitter, copied, copied ? entries[copied->index] + 1 : 0);
  int64_t movable = 0, shifted = 0;
  EACH (array, nest->arrays) {
    int64_t bit = array_is_shifted(array) ? (int64_t)1 << array->index : 0;
    movable |= bit;
    shifted |= array->has_rows ? 0 : bit;
  }
  SET_NUMBER(emitter, movable, movable);
  SET_NUMBER(emitter, shifted, shifted);
  rule_list rules = rules_derive(nest, &emitter->kernels->words, entries);
  if (rules.count)
    SET_TABLE(emitter, rules, rule_count, rules);
}

static bool is_guarded(struct nest *nest, const struct loop *loop) {
  condition_list guards = slice_conditions(nest, loop->preheader);
  EACH (guard, guards)
    if (!nest_is_invariant(nest, guard.value))
      return true;
  return false;
}

static void emit_loops(struct emitter *emitter) {
  struct nest *nest = emitter->nest;
  LIST(struct stencil_loop) loops = {0};
  LIST(struct stencil_hazard) hazards = {0};
  EACH (loop, nest->loops)
    PUSH(nest->arena, loops,
         {loop->parent ? loop->parent->index : STENCIL_NONE, loop->depth, loop->parallel,
          loop->rectangular ? words_for_count(&emitter->kernels->words, loop) : STENCIL_NONE,
          loop->count_probe, is_guarded(nest, loop), loop->cost});
  EACH (hazard, nest->hazards)
    PUSH(nest->arena, hazards,
         {hazard.probe, hazard.loop ? hazard.loop->index : STENCIL_NONE,
          add_text(emitter, hazard.reason)});
  SET_TABLE(emitter, loops, loop_count, loops);
  SET_TABLE(emitter, hazards, hazard_count, hazards);
  SET_NUMBER(emitter, band, nest->band);
  SET_NUMBER(emitter, grid, nest->grid);
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++) {
    (&MEMBER(emitter, order))[depth] = build_word(nest->builder, nest->plan->order[depth]);
    (&MEMBER(emitter, cpu_tile))[depth] = build_word(nest->builder, nest->plan->cpu_tile[depth]);
  }
}

// Each value is followed by zeros up to the next word.
static void emit_identity(struct emitter *emitter) {
  struct nest *nest = emitter->nest;
  LLVMTypeRef byte = LLVMInt8TypeInContext(emitter->context);
  value_list parts = {0};
  EACH (result, nest->results) {
    uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(nest->module), result->type);
    uint64_t zeros =
        -size % sizeof(int64_t) + (result->flags_word != STENCIL_NONE) * sizeof(int64_t);
    PUSH(nest->arena, parts, result->identity);
    PUSH(nest->arena, parts, LLVMConstNull(LLVMArrayType2(byte, zeros)));
  }
  MEMBER(emitter, identity) =
      ir_add_table(emitter->nest->module,
                   LLVMConstStructInContext(emitter->context, parts.items, parts.count, true));
  SET_NUMBER(emitter, state_words, nest->state_words);
}

static void emit_deliveries(struct emitter *emitter) {
  struct nest *nest = emitter->nest;
  LIST(struct stencil_delivery) table = {0};
  EACH (delivery, nest->deliveries)
    PUSH(nest->arena, table,
         {delivery.result->word, (int32_t)ir_size_of(nest->module, delivery.result->type),
          delivery.output != STENCIL_NONE || ir_tag(delivery.marker, SURE_TAG) >= 0,
          delivery.growth});
  if (table.count)
    SET_TABLE(emitter, deliveries, delivery_count, table);
}

static bool needs_deep_stack(const struct nest *nest) {
  enum { MOST_BYTES = 64 << 10 };
  uint64_t bytes = 0;
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (variable, block) {
      if (opcode_of(variable) != LLVMAlloca)
        continue;
      if (!is_small_constant(operand(variable, 0)))
        return true;
      bytes +=
          (uint64_t)constant_of(operand(variable, 0)) *
          LLVMABISizeOfType(LLVMGetModuleDataLayout(nest->module), LLVMGetAllocatedType(variable));
    }
  return bytes > MOST_BYTES;
}

static bool may_skip_most(const struct nest *nest) {
  int balance = 0;
  for (int i = 0; i < flow_block_count(nest->flow); i++) {
    LLVMBasicBlockRef block = flow_block(nest->flow, i);
    int weight = !nest_loop_of(nest, block) ? 0 : accesses_always_from(nest, block, NULL) ? -1 : 1;
    EACH_INSTRUCTION (value, block)
      balance += weight;
  }
  return balance > 0;
}

static int64_t flags_of(struct nest *nest) {
  bool breaks = false;
  EACH (loop, nest->loops)
    breaks |= loop->breaks;
  return (nest->wavefront ? STENCIL_WAVEFRONT : 0) | (nest->ordered ? STENCIL_ORDERED : 0) |
         (nest->assumes_rounding ? STENCIL_NEAREST : 0) | (breaks ? STENCIL_BREAKS : 0) |
         (needs_deep_stack(nest) ? STENCIL_DEEP : 0) |
         (nest->has_work_space ? STENCIL_ALLOCATES : 0) |
         (nest->asserts.count ? STENCIL_MAY_STOP : 0) |
         (nest->orders_errors ? STENCIL_ORDERS_ERRNO : 0) |
         (accesses_may_have_pivots(nest) ? STENCIL_MAY_PIVOT : 0) |
         (may_skip_most(nest) ? STENCIL_MAY_SKIP : 0) | (nest->plan->leans ? STENCIL_LEANS : 0) |
         (nest->plan->hides_flags ? STENCIL_HIDES_FLAGS : 0) |
         (errors_or_flags_are_read(nest) ? STENCIL_STATUS_IS_READ : 0);
}

static void emit_functions(struct emitter *emitter) {
  struct nest *nest = emitter->nest;
  value_list records = {0};
  EACH (name, nest->trusted)
    PUSH(nest->arena, records, trust_record(nest->arena, nest->module, name));
  if (records.count)
    MEMBER(emitter, functions) = emit_words(emitter, records.items, records.count);
  SET_NUMBER(emitter, function_count, records.count);
}

LLVMValueRef descriptor_emit(struct nest *nest, struct kernels *kernels) {
  struct emitter emitter = {
      .nest = nest, .kernels = kernels, .context = LLVMGetModuleContext(nest->module)};
  MEMBER(&emitter, variable) = emit_variable(nest);
  MEMBER(&emitter, file) = emit_string(&emitter, location_file(nest->arena, nest->location));
  MEMBER(&emitter, function) = emit_string(&emitter, names_demangle(nest->arena, nest->host_name));
  SET_NUMBER(&emitter, lanes, lanes_fewest_in_piece(nest));
  SET_NUMBER(&emitter, line, location_line(nest->location));
  SET_NUMBER(&emitter, flags, flags_of(nest));
  SET_NUMBER(&emitter, leeway, verify_leeway(nest));
  SET_NUMBER(&emitter, output_count, nest->outputs.count);
  emit_loops(&emitter);
  emit_accesses(&emitter);
  emit_identity(&emitter);
  emit_deliveries(&emitter);
  emit_functions(&emitter);
  emit_variants(&emitter);
  MEMBER(&emitter, text) = emit_bytes(&emitter, emitter.text.items, emitter.text.count);

  SET_NUMBER(&emitter, kernel_words, kernels->kernel_words);
  SET_NUMBER(&emitter, inspector_words, kernels->inspector_words);
  SET_NUMBER(&emitter, state_first, kernels->words.count);
  MEMBER(&emitter, inspect) = emit_declaration(&emitter, kernels->inspector);
  MEMBER(&emitter, combine) = emit_declaration(&emitter, kernels->combiner);
  MEMBER(&emitter, add) = emit_declaration(&emitter, kernels->adder);
  SET_NUMBER(&emitter, term_bytes, nest->term_bytes);
  MEMBER(&emitter, sequence_owner) = sequences_anchor(nest);

  LLVMValueRef descriptor =
      emit_words(&emitter, emitter.members, sizeof emitter.members / sizeof *emitter.members);
  LLVMSetValueName2(descriptor, "stencil.nest", strlen("stencil.nest"));
  sequences_set_anchor(nest, descriptor);
  return descriptor;
}
