#include "passes/emit/sequences.h"

#include "passes/plan/versions.h"

#include <stddef.h>

enum { WORDS = sizeof(struct stencil_sequence) / sizeof(int64_t) };
#define OF(words, name) (words)[offsetof(struct stencil_sequence, name) / sizeof(int64_t)]

LLVMValueRef sequences_anchor(const struct nest *nest) {
  struct sequence *sequence = nest->plan->sequence;
  if (sequence && !sequence->anchor)
    sequence->anchor = ir_add_table(nest->module, LLVMConstNull(build_pointer_type(nest->builder)));
  return sequence ? sequence->anchor : NULL;
}

void sequences_set_anchor(const struct nest *nest, LLVMValueRef descriptor) {
  if (nest->plan->sequence && nest->plan->sequence->owner == nest)
    LLVMSetInitializer(sequences_anchor(nest), descriptor);
}

static LLVMValueRef emit_bytes(const struct nest *nest, const void *bytes, size_t size) {
  return ir_add_table(nest->module,
                      LLVMConstStringInContext2(build_context(nest->builder), bytes, size, true));
}

static void emit_stages(const struct nest *owner, const struct schedule *schedule,
                        LLVMValueRef *words) {
  LLVMValueRef sites[STENCIL_MAX_STAGES];
  struct stencil_stage stages[STENCIL_MAX_STAGES];
  LIST(struct stencil_tap) taps = {0};
  for (int i = 0; i < schedule->stage_count; i++) {
    const struct sequence_stage *stage = &schedule->sequence->stages.items[i];
    const int *shift = stage->shift;
    sites[i] = stage->nest->variable;
    stages[i] = (struct stencil_stage){
        {shift[0], shift[1], shift[2]}, schedule->stages[i].halo, taps.count, stage->taps.count};
    EACH (tap, stage->taps)
      PUSH(owner->arena, taps,
           {stage->nest->plan->entries[tap.access->index],
            {tap.offsets[0], tap.offsets[1], tap.offsets[2]},
            tap.field});
  }
  OF(words, sites) = ir_add_table(owner->module, LLVMConstArray2(build_pointer_type(owner->builder),
                                                                 sites, schedule->stage_count));
  OF(words, stages) = emit_bytes(owner, stages, sizeof *stages * schedule->stage_count);
  OF(words, stage_count) = build_word(owner->builder, schedule->stage_count);
  OF(words, taps) = emit_bytes(owner, taps.items, sizeof *taps.items * taps.count);
}

static void emit_kind(const struct nest *owner, const struct argument_table *arguments, int stages,
                      LLVMValueRef *words) {
  LLVMBuilderRef ir = owner->builder;
  const struct schedule *schedule = versions_schedule(owner->plan->sequence, stages);
  emit_stages(owner, schedule, words);
  OF(words, fields) =
      emit_bytes(owner, schedule->fields, sizeof *schedule->fields * schedule->field_count);
  OF(words, field_count) = build_word(ir, schedule->field_count);
  OF(words, halo) = emit_bytes(owner, &schedule->halo, sizeof schedule->halo);
  OF(words, arguments) = emit_bytes(owner, arguments->uses.items,
                                    sizeof *arguments->uses.items * arguments->uses.count);
  OF(words, argument_count) = build_word(ir, arguments->uses.count);
  OF(words, buffer_count) = build_word(ir, arguments->buffers);
  OF(words, word_count) = build_word(ir, arguments->words);
}

bool sequences_has_all_sites(const struct nest *owner) {
  EACH (stage, owner->plan->sequence->stages)
    if (!stage.nest->plan->entries)
      return false;
  return true;
}

LLVMValueRef sequences_emit(const struct nest *owner, const struct kernels *kernels) {
  LLVMValueRef words[STENCIL_IMAGE_KINDS][WORDS];
  for (int kind = 0; kind < STENCIL_IMAGE_KINDS; kind++) {
    for (int i = 0; i < WORDS; i++)
      words[kind][i] = build_word(owner->builder, 0);
    if (kernels->gpu[GPU_SEQUENCE][kind])
      emit_kind(owner, &kernels->arguments[kind], owner->plan->shapes[GPU_SEQUENCE][kind].steps,
                words[kind]);
  }
  return ir_add_table(owner->module, LLVMConstStructInContext(build_context(owner->builder), *words,
                                                              STENCIL_IMAGE_KINDS * WORDS, false));
}
