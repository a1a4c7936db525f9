// The compiler and the program run on one architecture, so tables without pointers are filled in as
// the structs of rt/abi/nest.h and emitted as bytes. In the structs with pointers every member
// is a word, placed by offsetof. Either way the layout has one source.
#include "passes/emit/descriptor.h"

#include "passes/describe/accesses.h"
#include "passes/describe/apart.h"
#include "passes/describe/slice.h"
#include "passes/emit/rules.h"
#include "passes/emit/sequences.h"
#include "passes/emit/verify_calls.h"
#include "passes/host/effects.h"
#include "passes/kernel/extremes.h"
#include "passes/kernel/result_state.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/trust.h"
#include "passes/plan/blocks.h"
#include "passes/plan/fusion.h"
#include "passes/plan/lanes.h"
#include "passes/plan/pairs.h"
#include "passes/plan/shape_sizes.h"
#include "passes/plan/shortcuts.h"
#include "passes/support/names.h"
#include "targets/cpu/cpu.h"

#include <stddef.h>
#include <stdlib.h>

struct emitter {
  struct nest *nest;
  struct kernels *kernels;
  LLVMContextRef context;
  LIST(struct stencil_access) accesses;
  int *entries; // the index in that table of each access
  LIST(char) text;
  LLVMValueRef members[sizeof(struct stencil_nest) / sizeof(int64_t)];
};

#define MEMBER(emitter, name)                                                                      \
  (emitter)->members[offsetof(struct stencil_nest, name) / sizeof(int64_t)]
#define SET_NUMBER(emitter, name, number)                                                          \
  (MEMBER(emitter, name) = build_word((emitter)->nest->builder, number))
#define SET_TABLE(emitter, name, count_name, list)                                                 \
  (MEMBER(emitter, name) = emit_bytes(emitter, (list).items, sizeof *(list).items * (list).count), \
   SET_NUMBER(emitter, count_name, (list).count))

// Followed by a zero.
static LLVMValueRef emit_bytes(const struct emitter *emitter, const void *bytes, size_t size) {
  return ir_add_table(emitter->nest->module,
                      LLVMConstStringInContext2(emitter->context, size ? bytes : "", size, false));
}

// Those that are null become zeros.
static LLVMValueRef emit_words(const struct emitter *emitter, LLVMValueRef *words, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    words[i] = words[i] ? words[i] : LLVMConstNull(build_pointer_type(emitter->nest->builder));
  return ir_add_table(emitter->nest->module,
                      LLVMConstStructInContext(emitter->context, words, count, false));
}

static LLVMValueRef emit_string(const struct emitter *emitter, const char *string) {
  return ir_add_string(emitter->nest->module, string);
}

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
  entry.flags = (access->is_write ? STENCIL_WRITE : STENCIL_READ) |
                (access->always ? STENCIL_ALWAYS : 0) |
                (plan_for(nest, access)->frozen ? STENCIL_FROZEN : 0) |
                (access->covered ? STENCIL_COVERED : 0) |
                (access->distinct || plan_for(nest, access)->distinct ? STENCIL_DISTINCT : 0) |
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

static LLVMValueRef declare(const struct emitter *emitter, const char *prefix, const char *name) {
  if (!name)
    return NULL;
  LLVMModuleRef module = emitter->nest->module;
  name = arena_print(emitter->nest->arena, "%s%s", prefix, name);
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  if (!function) {
    function = LLVMAddFunction(
        module, name, LLVMFunctionType(LLVMVoidTypeInContext(emitter->context), NULL, 0, false));
    LLVMSetVisibility(function, LLVMHiddenVisibility);
  }
  return function;
}

static LLVMValueRef emit_shapes(const struct emitter *emitter, enum gpu_variant which) {
  const struct nest *nest = emitter->nest;
  struct stencil_shape entries[STENCIL_IMAGE_KINDS];
  for (int kind = 0; kind < STENCIL_IMAGE_KINDS; kind++) {
    const struct gpu_shape *shape = &nest->plan->shapes[which][kind];
    struct stencil_shape *entry = &entries[kind];
    *entry = (struct stencil_shape){shape->threads, {1, 1, 1}, STENCIL_NONE, shape->steps};
    for (int axis = 0; axis < 3 && axis < nest->grid; axis++) {
      bool marches = plan_axis(nest, axis) == shape_march(nest, shape);
      entry->tile[axis] = marches ? shape->least_planes : shape->tile[plan_axis(nest, axis)];
      entry->march = marches ? axis : entry->march;
    }
  }
  return emit_bytes(emitter, entries, sizeof entries);
}

enum { VARIANT_WORDS = sizeof(struct stencil_variant) / sizeof(int64_t) };
#define OF(variant, name) (variant)[offsetof(struct stencil_variant, name) / sizeof(int64_t)]

// Its words are valid until the next is added.
static LLVMValueRef *add_variant(struct nest *nest, value_list *words, int64_t flags, int level) {
  for (int i = 0; i < VARIANT_WORDS; i++)
    PUSH(nest->arena, *words, NULL);
  LLVMValueRef *variant = words->items + words->count - VARIANT_WORDS;
  OF(variant, flags) = build_word(nest->builder, flags);
  OF(variant, level) = build_word(nest->builder, level);
  return variant;
}

static void emit_link(struct emitter *emitter, LLVMValueRef *variant) {
  struct nest *nest = emitter->nest;
  const struct fusion *fusion = nest->plan->fusion;
  const struct kernels *kernels = emitter->kernels;
  LIST(struct stencil_tap) taps = {0};
  EACH (access, nest->accesses) {
    if (plan_for(nest, access)->window != fusion->window)
      continue;
    struct stencil_tap tap = {.access = emitter->entries[access_at]};
    for (int axis = 0; axis < nest->grid; axis++)
      tap.offsets[axis] = plan_for(nest, access)->offsets[plan_axis(nest, axis)] -
                          fusion->centre[plan_axis(nest, axis)];
    PUSH(nest->arena, taps, tap);
  }
  OF(variant, store) = build_word(nest->builder, emitter->entries[fusion->store->index]);
  OF(variant, taps) = emit_bytes(emitter, taps.items, sizeof *taps.items * taps.count);
  OF(variant, tap_count) = build_word(nest->builder, taps.count);
  OF(variant, steady_words) = emit_bytes(emitter, kernels->steady_words.items,
                                         sizeof(int32_t) * kernels->steady_words.count);
  OF(variant, steady_count) = build_word(nest->builder, kernels->steady_words.count);
}

static void emit_gpu_variant(struct emitter *emitter, value_list *variants,
                             enum gpu_variant which) {
  struct nest *nest = emitter->nest;
  value_list words = {0};
  _Static_assert(sizeof(struct stencil_image) == 5 * sizeof(int64_t), "five words, in this order");
  EACH (item, emitter->kernels->images) {
    if (item.which != which || item.image.outcome != GPU_BUILT)
      continue;
    PUSH(nest->arena, words, build_word(nest->builder, item.target->kind));
    PUSH(nest->arena, words, emit_string(emitter, item.target->chip->name));
    PUSH(nest->arena, words, emit_bytes(emitter, item.image.bytes, item.image.size));
    PUSH(nest->arena, words, build_word(nest->builder, (int64_t)item.image.size));
    PUSH(nest->arena, words, build_word(nest->builder, item.image.arithmetic));
  }
  if (!words.count)
    return;
  static const int64_t flags[GPU_VARIANTS] = {0, STENCIL_FUSES, STENCIL_HAS_STAGES};
  LLVMValueRef *variant =
      add_variant(nest, variants, STENCIL_ON_GPU | flags[which], STENCIL_BASELINE);
  OF(variant, images) = emit_words(emitter, words.items, words.count);
  OF(variant, image_count) = build_word(nest->builder, words.count / 5);
  OF(variant, entry) = emit_string(emitter, emitter->kernels->entries[which]);
  OF(variant, shapes) = emit_shapes(emitter, which);
  if (which == GPU_FUSED)
    emit_link(emitter, variant);
  if (which == GPU_SEQUENCE)
    OF(variant, sequences) = sequences_emit(nest, emitter->kernels);
}

static LLVMValueRef variable_of(struct nest *nest) {
  if (!nest->variable) {
    LLVMTypeRef words = LLVMArrayType2(build_word_type(nest->builder),
                                       sizeof(struct stencil_site) / sizeof(int64_t));
    nest->variable = LLVMAddGlobal(nest->module, words, SITE_VARIABLE);
    LLVMSetLinkage(nest->variable, LLVMPrivateLinkage);
    LLVMSetInitializer(nest->variable, LLVMConstNull(words));
  }
  return nest->variable;
}

static void set_taps(struct emitter *emitter, LLVMValueRef *variant, LLVMValueRef taps, int count,
                     int level) {
  struct nest *nest = emitter->nest;
  OF(variant, taps) = taps;
  OF(variant, tap_count) = build_word(nest->builder, count);
  OF(variant, lanes) = build_word(nest->builder, cpu_level_of(nest->host, level)->vector_bytes /
                                                     nest->plan->blocks->store->size);
}

// The emitter is that of the second.
static void fill_taps(const struct emitter *emitter, struct pairs *pairs) {
  LIST(struct stencil_tap) taps = {0};
  EACH (tap, pairs->taps)
    PUSH(emitter->nest->arena, taps,
         {emitter->entries[tap.load->index],
          {tap.columns, tap.rows},
          pairs->entries[tap.store->index]});
  LLVMSetInitializer(pairs->tap_table,
                     LLVMConstStringInContext2(emitter->context, (const char *)taps.items,
                                               sizeof *taps.items * taps.count, false));
}

static void emit_pair(struct emitter *emitter, LLVMValueRef *variant, int level) {
  struct nest *nest = emitter->nest;
  struct pairs *pairs = nest->plan->pairs;
  if (!pairs->tap_table) {
    pairs->entries = emitter->entries;
    pairs->tap_table =
        emit_bytes(emitter, NEW_ARRAY(nest->arena, struct stencil_tap, pairs->taps.count),
                   sizeof(struct stencil_tap) * pairs->taps.count);
  }
  if (pairs->second == nest)
    fill_taps(emitter, pairs);
  set_taps(emitter, variant, pairs->tap_table, pairs->taps.count, level);
  OF(variant, second) = variable_of(pairs->second);
}

static void emit_shortcuts(struct emitter *emitter, LLVMValueRef *variant, int level) {
  struct nest *nest = emitter->nest;
  LIST(struct stencil_tap) taps = {0};
  EACH (store, nest->accesses)
    if (store->is_write)
      PUSH(nest->arena, taps, {.store = emitter->entries[store_at]});
  set_taps(emitter, variant, emit_bytes(emitter, taps.items, sizeof *taps.items * taps.count),
           taps.count, level);
}

static void emit_variants(struct emitter *emitter, const char *prefix) {
  struct nest *nest = emitter->nest;
  const char *why = nest->plan->why_no_gpu;
  EACH (item, emitter->kernels->images)
    if (item.which == GPU_SWEEP && item.image.outcome != GPU_BUILT &&
        (!why || !strstr(why, item.image.reason)))
      APPEND(nest->arena, why, "%sthere is no %s kernel, as %s", why ? "; " : "",
             gpu_target_name(item.target), item.image.reason);
  MEMBER(emitter, why_no_image) = emit_string(emitter, why ? why : "");
  value_list words = {0};
  for (int which = 0; which < GPU_VARIANTS; which++)
    emit_gpu_variant(emitter, &words, which);
  EACH (item, emitter->kernels->cpu_variants) {
    LLVMValueRef *variant = add_variant(nest, &words, item.flags, item.level);
    OF(variant, kernel) = declare(emitter, prefix, item.name);
    if (item.flags == STENCIL_PAIRS)
      emit_pair(emitter, variant, item.level);
    if (item.flags == STENCIL_SHORTCUTS)
      emit_shortcuts(emitter, variant, item.level);
  }
  MEMBER(emitter, variants) = emit_words(emitter, words.items, words.count);
  SET_NUMBER(emitter, variant_count, words.count / VARIANT_WORDS);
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

LLVMValueRef descriptor_emit(struct nest *nest, struct kernels *kernels, const char *prefix) {
  struct emitter emitter = {
      .nest = nest, .kernels = kernels, .context = LLVMGetModuleContext(nest->module)};
  MEMBER(&emitter, variable) = variable_of(nest);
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
  emit_variants(&emitter, prefix);
  if (nest->plan->follows && nest->plan->follows->tap_table)
    fill_taps(&emitter, nest->plan->follows);
  MEMBER(&emitter, text) = emit_bytes(&emitter, emitter.text.items, emitter.text.count);

  SET_NUMBER(&emitter, kernel_words, kernels->kernel_words);
  SET_NUMBER(&emitter, inspector_words, kernels->inspector_words);
  SET_NUMBER(&emitter, state_first, kernels->words.count);
  MEMBER(&emitter, inspect) = declare(&emitter, prefix, kernels->inspector);
  MEMBER(&emitter, combine) = declare(&emitter, prefix, kernels->combiner);
  MEMBER(&emitter, add) = declare(&emitter, prefix, kernels->adder);
  SET_NUMBER(&emitter, term_bytes, nest->term_bytes);
  MEMBER(&emitter, sequence_owner) = sequences_anchor(nest);

  LLVMValueRef descriptor =
      emit_words(&emitter, emitter.members, sizeof emitter.members / sizeof *emitter.members);
  LLVMSetValueName2(descriptor, "stencil.nest", strlen("stencil.nest"));
  sequences_set_anchor(nest, descriptor);
  return descriptor;
}
