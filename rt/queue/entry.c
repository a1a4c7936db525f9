#include "rt/queue/entry.h"

#include "rt/access/inspect.h"
#include "rt/base/status.h"
#include "rt/cpu/pace.h"
#include "rt/cpu/run.h"
#include "rt/legality/legality.h"
#include "rt/queue/capture.h"

#include <stdlib.h>
#include <string.h>

enum argument { TO, FROM, BYTE = FROM, SIZE, ARGUMENTS };

// With room for its views and words.
static struct entry *new_entry(int kind, size_t extra, int views, int64_t words) {
  size_t view_bytes = (size_t)views * sizeof(struct view);
  size_t bytes = sizeof(struct entry) + extra + view_bytes + (size_t)words * sizeof(int64_t);
  struct entry *entry = malloc(bytes);
  if (entry)
    *entry = (struct entry){
        .kind = kind,
        .link = {.views = (struct view *)((char *)(entry + 1) + extra), .is_host = true},
        .bytes = (int64_t)bytes,
        .words = (int64_t *)((char *)(entry + 1) + extra + view_bytes)};
  return entry;
}

struct entry *entry_of_launch(struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  struct entry *entry =
      legality_leave_room(launch)
          ? new_entry(ENTRY_LAUNCH, sizeof *launch, 0,
                      nest->state_first + nest->state_words + 1 + nest->delivery_count)
          : NULL;
  if (!entry)
    return NULL;
  entry->launch = (struct launch *)(entry + 1);
  entry->link =
      (struct link){(int)nest->band, launch->counts, launch->views, (int)nest->access_count,
                    launch->work,    nest->cpu_tile, false};
  entry->bytes += nest->access_count * (int64_t)sizeof *launch->views;
  entry->nanoseconds = pace_estimate(launch);
  entry->kernel = cpu_kernel(launch);
  entry->turn = launch->turn;
  launch_move(entry->launch, launch, entry->words);
  return entry;
}

struct entry *entry_of_twin(struct entry *earlier, const int64_t *words) {
  size_t word_bytes = (size_t)earlier->launch->nest->state_first * sizeof *words;
  struct entry *entry = malloc(sizeof *entry + word_bytes);
  if (!entry)
    return NULL;
  earlier->has_twins = true;
  *entry = *earlier;
  entry->is_twin = true;
  entry->bytes = (int64_t)(sizeof *entry + word_bytes);
  entry->turn = status_next_turn();
  entry->words = memcpy(entry + 1, words, word_bytes);
  return entry;
}

// Of `size` bytes: one at each point of the entry's loop, or all at its only point.
static void add_view(struct entry *entry, int64_t address, int64_t size, bool writes) {
  static const struct stencil_access bytes[] = {{.size = 1, .flags = STENCIL_READ},
                                                {.size = 1, .flags = STENCIL_WRITE}};
  ((struct view *)entry->link.views)[entry->link.view_count++] =
      (struct view){.access = &bytes[writes],
                    .box = {1, {{0, size - 1, 1}}},
                    .base = address,
                    .strides = {1},
                    .low = address,
                    .high = address + size};
}

struct entry *entry_of_store(const struct stencil_store *store, const int64_t *words,
                             uint32_t captured) {
  int loads = (int)store->load_count;
  struct entry *entry = new_entry(ENTRY_STORE, 0, 1 + loads - __builtin_popcount(captured),
                                  store->word_count + loads);
  if (!entry)
    return NULL;
  entry->store = store;
  entry->turn = status_next_turn();
  memcpy(entry->words, words, (size_t)store->word_count * sizeof *words);
  for (int i = 0; i <= loads; i++) {
    if (mask_has(captured, i))
      entry->words[i] = (int64_t)(uintptr_t)memcpy(&entry->words[store->word_count + i - 1],
                                                   pointer_to(words[i]), store->sizes[i]);
    else
      add_view(entry, words[i], store->sizes[i], i == 0);
  }
  return entry;
}

static struct entry *new_copy(int kind, int64_t to, int64_t source, int64_t size) {
  struct entry *entry = new_entry(kind, 0, 2, ARGUMENTS);
  if (!entry)
    return NULL;
  entry->words[TO] = to;
  entry->words[FROM] = source;
  entry->words[SIZE] = entry->link.work = size;
  entry->nanoseconds = pace_of_copy(size);
  entry->link.band = 1;
  entry->link.counts = &entry->words[SIZE];
  add_view(entry, to, size, true);
  if (kind == ENTRY_MOVE)
    add_view(entry, source, size, false);
  return entry;
}

struct entry *entry_of_move(int64_t to, int64_t from, int64_t size) {
  return new_copy(ENTRY_MOVE, to, from, size);
}

struct entry *entry_of_fill(int64_t to, int byte, int64_t size) {
  return new_copy(ENTRY_FILL, to, byte, size);
}

// Whether the probes that read no memory give the same in both.
static bool inspects_alike(const struct launch *a, const struct launch *b) {
  const struct stencil_nest *nest = a->nest;
  return !memcmp(a->words + nest->kernel_words, b->words + nest->kernel_words,
                 (size_t)nest->inspector_words * sizeof *a->words) &&
         !memcmp(a->counts, b->counts, (size_t)nest->loop_count * sizeof *a->counts);
}

static struct course *trace_course(struct launch *launch, const struct view *view, int probe,
                                   const struct entry *alike, int64_t chain_work) {
  const struct stencil_probe *entry = &launch->nest->probes[probe];
  uint32_t mask = entry->mask & ((1u << launch->nest->band) - 1);
  struct box box = view_whole_box(launch, view->access->loop);
  if (alike && !entry->source_count)
    return inspect_copy_course(alike->courses[probe]);
  // What a probe reads was made current only if the check ran it.
  if (__builtin_popcount(mask) != 1 || !launch->summaries[probe].known ||
      !view_is_quick(entry, &box, entry->source_count ? launch->work : chain_work))
    return NULL;
  return inspect_course(launch, probe, &box, mask_deepest(mask));
}

void entry_trace_courses(struct entry *entry, const struct entry *earlier, int64_t chain_work) {
  enum { NARROW = 64 }; // bytes, as between the two colours of a board
  struct launch *launch = entry->launch;
  if (earlier && (!earlier->courses || !inspects_alike(launch, earlier->launch))) {
    earlier = NULL;
    chain_work = launch->work; // each step would pay again
  }
  for (struct view *view = launch->views; view < launch->views + entry->link.view_count; view++)
    for (int i = 0; view_is_memory(view) && i < view->spread_count; i++) {
      struct spread *spread = &view->spreads[i];
      if (spread->probe == STENCIL_NONE || abs64(spread->stride) * spread->count < NARROW)
        continue;
      if (!entry->courses)
        entry->courses = calloc((size_t)launch->nest->probe_count, sizeof(struct course *));
      if (entry->courses && !entry->courses[spread->probe])
        entry->courses[spread->probe] =
            trace_course(launch, view, spread->probe, earlier, chain_work);
      spread->course = entry->courses ? entry->courses[spread->probe] : NULL;
    }
}

struct entry entry_moved(const struct entry *entry, int64_t words[STENCIL_MAX_STORE_WORDS]) {
  struct entry moved = *entry;
  size_t count = entry->kind == ENTRY_STORE ? (size_t)entry->store->word_count : ARGUMENTS;
  moved.words = memcpy(words, entry->words, count * sizeof *words);
  return moved;
}

void entry_run_box(const struct entry *entry, const int64_t *first, const int64_t *end,
                   const int64_t *shifts) {
  const int64_t *words = entry->words;
  switch (entry->kind) {
  case ENTRY_LAUNCH:
    if (entry->capture)
      capture_run_box(entry, first, end, shifts);
    else
      cpu_run_call(entry->launch, &(struct cpu_call){entry->kernel, words, first, end,
                                                     entry_state(entry), shifts, entry->turn});
    break;
  case ENTRY_STORE:
    status_before_code();
    entry->store->run(words);
    status_after_code(entry->turn, NULL, 0);
    break;
  case ENTRY_MOVE:
    memcpy(pointer_to(words[TO] + *first), pointer_to(words[FROM] + *first),
           (size_t)(*end - *first));
    break;
  case ENTRY_FILL:
    memset(pointer_to(words[TO] + *first), (int)words[BYTE], (size_t)(*end - *first));
    break;
  }
}

void entry_run(const struct entry *entry) {
  static const int64_t origin[STENCIL_MAX_DEPTH];
  if (entry->kind == ENTRY_LAUNCH && !entry->capture) {
    struct launch *launch = entry->launch;
    int64_t *own = launch->words;
    launch->words = entry->words;
    launch->turn = entry->turn;
    bool is_done = cpu_run(launch);
    launch->words = own;
    if (is_done)
      return;
  }
  int64_t shifts[STENCIL_SHIFTS] = {0};
  if (entry->kind == ENTRY_LAUNCH)
    shifts[STENCIL_SERIAL_STATE] = (int64_t)(uintptr_t)entry_state(entry);
  entry_run_box(entry, origin, entry->link.counts, shifts);
}

void entry_free(struct entry *entry) {
  if (entry->kind == ENTRY_LAUNCH && !entry->is_twin) {
    for (int i = 0; entry->courses && i < entry->launch->nest->probe_count; i++)
      free(entry->courses[i]);
    free((void *)entry->courses);
    free(entry->capture);
    legality_release(entry->launch);
  }
  free(entry);
}
