// The part of a descriptor that lists a nest's kernels, with the links that each assumes.
#include "passes/emit/emitter.h"
#include "passes/emit/sequences.h"
#include "passes/plan/blocks.h"
#include "passes/plan/pairs.h"
#include "passes/plan/shape_sizes.h"
#include "targets/cpu/cpu.h"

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
    if (item.which != which || item.image->outcome != PRODUCT_BUILT)
      continue;
    PUSH(nest->arena, words, build_word(nest->builder, item.target->kind));
    PUSH(nest->arena, words, emit_string(emitter, item.target->chip->name));
    PUSH(nest->arena, words, emit_bytes(emitter, item.image->bytes, item.image->size));
    PUSH(nest->arena, words, build_word(nest->builder, (int64_t)item.image->size));
    PUSH(nest->arena, words, build_word(nest->builder, item.image->arithmetic));
  }
  if (!words.count || (which == GPU_SEQUENCE && !sequences_has_all_sites(nest)))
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
  OF(variant, second) = emit_variable(pairs->second);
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

void emit_variants(struct emitter *emitter) {
  struct nest *nest = emitter->nest;
  const char *why = nest->plan->why_no_gpu;
  EACH (item, emitter->kernels->images)
    if (item.which == GPU_SWEEP && item.image->outcome != PRODUCT_BUILT &&
        (!why || !strstr(why, item.image->reason)))
      APPEND(nest->arena, why, "%sthere is no %s kernel, as %s", why ? "; " : "",
             gpu_target_name(item.target), item.image->reason);
  MEMBER(emitter, why_no_image) = emit_string(emitter, why ? why : "");
  value_list words = {0};
  for (int which = 0; which < GPU_VARIANTS; which++)
    emit_gpu_variant(emitter, &words, which);
  EACH (item, emitter->kernels->cpu_variants) {
    LLVMValueRef *variant = add_variant(nest, &words, item.flags, item.level);
    OF(variant, kernel) = emit_declaration(emitter, item.name);
    if (item.flags == STENCIL_PAIRS)
      emit_pair(emitter, variant, item.level);
    if (item.flags == STENCIL_SHORTCUTS)
      emit_shortcuts(emitter, variant, item.level);
  }
  MEMBER(emitter, variants) = emit_words(emitter, words.items, words.count);
  if (nest->plan->follows && nest->plan->follows->tap_table)
    fill_taps(emitter, nest->plan->follows);
  SET_NUMBER(emitter, variant_count, words.count / VARIANT_WORDS);
}
