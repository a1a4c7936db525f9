#include "rt/legality/setups.h"

#include "rt/base/settings.h"
#include "rt/base/signals.h"
#include "rt/base/threads.h"
#include "rt/legality/key.h"
#include "rt/legality/legality.h"
#include "rt/site/site.h"

#include <stdlib.h>
#include <string.h>

// A V-cycle launches each nest on each level, and a refined mesh on each block.
enum { SETS = 1024, FEW_SETS = 16, WAYS = 4, MOST_BYTES = 128 << 20, MANY_VALUES = 1 << 18 };

static __thread struct table {
  struct setup *sets[SETS][WAYS];
  uint32_t misses[SETS][WAYS]; // hashes; a launch that never repeats is not worth its malloc
  uint64_t uses;
  size_t bytes;
  struct setup *on_gpu; // a list
} *table;

static int64_t key_words(const struct stencil_nest *nest) {
  return nest->state_first - nest->kernel_words;
}

static uint64_t hash_of(const struct stencil_nest *nest, const int64_t *words) {
  uint64_t hash = (uintptr_t)nest;
  const int64_t *word = words + nest->kernel_words, *end = words + nest->state_first;
  if ((end - word) % 2)
    hash ^= (uint64_t)*word++;
  for (; word < end; word += 2)
    hash = __builtin_rotateleft64(__builtin_rotateleft64(hash, 7) + (uint64_t)word[0], 7) +
           (uint64_t)word[1];
  return hash * 0x9e3779b97f4a7c15;
}

static struct setup **set_of(uint64_t hash) {
  return table->sets[(hash >> 32) % SETS];
}

static struct setup **slot_of(const struct stencil_nest *nest, const int64_t *words,
                              uint64_t hash) {
  const struct site *site = site_if_known(nest);
  for (struct setup **slot = set_of(hash), **end = slot + WAYS; slot < end; slot++)
    if (*slot && (*slot)->hash == hash && (*slot)->site == site &&
        !memcmp((*slot)->words, words + nest->kernel_words,
                (size_t)key_words(nest) * sizeof *words))
      return slot;
  return NULL;
}

__attribute__((flatten)) struct setup *setups_find(const struct stencil_nest *nest,
                                                   const int64_t *words) {
  struct setup **slot = table ? slot_of(nest, words, hash_of(nest, words)) : NULL;
  if (!slot)
    return NULL;
  (*slot)->last_use = ++table->uses;
  return *slot;
}

static void clear(struct setup **slot) {
  struct setup *setup = *slot;
  if (!setup)
    return;
  *slot = NULL;
  table->bytes -= setup->bytes;
  struct setup **link = &table->on_gpu;
  while (setups_is_on_gpu(setup) && *link != setup)
    link = &(*link)->next_on_gpu;
  if (*link == setup)
    *link = setup->next_on_gpu;
  for (struct setup_note *note; (note = setup->notes); free(note))
    setup->notes = note->next;
  ranges_free(&setup->tables);
  free(setup->copy);
  free(setup);
}

static void clear_all(void) {
  for (int slot = 0; slot < SETS * WAYS; slot++)
    clear(&table->sets[slot / WAYS][slot % WAYS]);
}

static void free_table(void) {
  clear_all();
  free(table);
  table = NULL;
}

void setups_forget(int64_t low, int64_t high) {
  for (struct setup *setup = table ? table->on_gpu : NULL, *next; setup; setup = next) {
    next = setup->next_on_gpu;
    struct setup **slot = set_of(setup->hash);
    while (*slot != setup)
      slot++;
    if (ranges_meet(&setup->tables, low, high))
      clear(slot);
  }
}

static bool has_table(void) {
  if (table)
    return true;
  signals_hold();
  if ((table = calloc(1, sizeof *table)))
    threads_call_at_end(free_table);
  return table;
}

// That of the same launch, or else an empty one, or else the one used longest ago.
static struct setup **make_room(const struct launch *launch, uint64_t hash, size_t bytes) {
  if (table->bytes + bytes > MOST_BYTES)
    clear_all();
  struct setup **slot = slot_of(launch->nest, launch->words, hash), **set = set_of(hash);
  for (int way = 0, is_same = slot != NULL; !is_same && way < WAYS; way++)
    if (!slot || (*slot && (!set[way] || set[way]->last_use < (*slot)->last_use)))
      slot = &set[way];
  clear(slot);
  return slot;
}

// Takes the tables and their copy over, unless it fails for want of memory.
static bool keep(const struct launch *launch, const struct ranges *tables, struct tables *copy) {
  const struct stencil_nest *nest = launch->nest;
  size_t key_bytes = (size_t)key_words(nest) * sizeof(int64_t);
  size_t bytes = sizeof(struct setup) + key_bytes + legality_bytes(nest);
  uint64_t hash = hash_of(nest, launch->words);
  signals_hold();
  const struct site *site = site_find(nest);
  struct setup *setup = site && has_table() ? malloc(bytes) : NULL;
  if (!setup)
    return false;
  bytes += copy ? copy->bytes : 0;
  *setup = (struct setup){.site = site,
                          .hash = hash,
                          .last_use = ++table->uses,
                          .bytes = bytes,
                          .skew = launch->skew,
                          .work = launch->work,
                          .is_tight = launch->is_tight,
                          .tables = *tables,
                          .copy = copy,
                          .counts = setup->words + key_words(nest)};
  memcpy(setup->words, launch->words + nest->kernel_words, key_bytes);
  memcpy(setup->counts, launch->counts, legality_bytes(nest));
  *make_room(launch, hash, bytes) = setup;
  table->bytes += bytes;
  if (setups_is_on_gpu(setup)) {
    setup->next_on_gpu = table->on_gpu;
    table->on_gpu = setup;
  }
  return true;
}

// A launch that is quickly checked must repeat soon.
static bool is_repeated(const struct launch *launch) {
  enum { FEW_ACCESSES = 8 };
  if (!has_table())
    return false;
  uint64_t hash = hash_of(launch->nest, launch->words);
  bool is_quick = !launch->listed && launch->nest->access_count <= FEW_ACCESSES;
  uint32_t *misses = table->misses[(hash >> 32) % (is_quick ? FEW_SETS : SETS)];
  uint32_t own = (uint32_t)(hash >> 16), next = own;
  for (int way = 0; way < WAYS; way++) {
    uint32_t old = misses[way];
    misses[way] = next;
    if ((next = old) == own)
      return true;
  }
  return false;
}

// Takes the copy over. Without one, it is for a GPU, which has the tables of all the probes.
PART(inspection) static void keep_with_tables(const struct launch *launch, struct tables *copy) {
  const struct stencil_nest *nest = launch->nest;
  struct ranges tables = {0};
  bool listed = true;
  for (int index = 0; index < nest->probe_count; index++) {
    const struct stencil_probe *probe = &nest->probes[index];
    for (int i = 0; listed && (!copy || launch->prepared[index]) && i < probe->source_count; i++) {
      const struct view *view = &launch->views[nest->sources[probe->first_source + i]];
      // The launch itself may write one that is not frozen.
      listed = view->empty ||
               (view_has(view, STENCIL_FROZEN) && ranges_add(&tables, view->low, view->high));
    }
  }
  if (!listed || !keep(launch, &tables, copy)) {
    ranges_free(&tables);
    free(copy);
  }
}

PART(inspection) static void keep_with_copy(struct launch *launch) {
  if (settings.check || !(is_repeated(launch) || launch->listed > MANY_VALUES))
    return;
  signals_hold();
  struct tables *copy = tables_copy(launch, MOST_BYTES / 4);
  if (copy)
    keep_with_tables(launch, copy);
}

bool setups_check(struct launch *launch, enum precision precision,
                  bool (*is_rewritten)(const struct ranges *tables),
                  void (*sync)(const struct ranges *tables, bool writes)) {
  const struct setup *setup = setups_find(launch->nest, launch->words);
  if (setup && setup->copy && launch->before_probe)
    sync(&setup->tables, false);
  if (setup && (setup->copy ? tables_are_unchanged(setup->copy, settings.threads)
                            : !(setup->tables.count && is_rewritten(&setup->tables)))) {
    launch->skew = setup->skew;
    launch->work = setup->work;
    launch->is_tight = launch->is_kept = setup->is_tight;
    return legality_adopt(launch, setup->counts, precision);
  }
  if (setup) { // its kernel must not be set by this launch
    signals_hold();
    clear(slot_of(launch->nest, launch->words, setup->hash));
  }
  if (!legality_check(launch, precision))
    return false;
  if (!key_is_cheap(launch->nest)) {
    if (precision == VIEW_ROUGH && launch->listed)
      keep_with_copy(launch);
  } else if (is_repeated(launch)) {
    keep(launch, &(struct ranges){0}, NULL);
  }
  return true;
}

void setups_keep_with_tables(const struct launch *launch) {
  if (launch->nest->probe_count && !launch->is_kept)
    keep_with_tables(launch, NULL);
}
