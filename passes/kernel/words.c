#include "passes/kernel/words.h"

static int place(struct words *words, const void *key, struct word word, uint64_t bytes) {
  intptr_t known = (intptr_t)map_get(&words->places, key);
  if (known)
    return (int)known - 1;
  word.index = words->count;
  words->count += (int)((bytes + sizeof(int64_t) - 1) / sizeof(int64_t));
  PUSH(words->nest->arena, words->items, word);
  map_put(words->nest->arena, &words->places, key, (void *)(intptr_t)(word.index + 1));
  return word.index;
}

int words_for_value(struct words *words, LLVMValueRef value) {
  return place(words, value, (struct word){.value = value},
               LLVMABISizeOfType(LLVMGetModuleDataLayout(words->nest->module), LLVMTypeOf(value)));
}

int words_for_count(struct words *words, const struct loop *loop) {
  return place(words, loop, (struct word){.value = loop->count, .loop = loop}, sizeof(int64_t));
}

int words_for_form(struct words *words, const struct form *form) {
  return place(words, form, (struct word){.form = form}, sizeof(int64_t));
}
