#include "rt/legality/key.h"

#include "rt/access/inspect.h"
#include "rt/access/view.h"
#include "rt/base/signals.h"
#include "rt/base/threads.h"
#include "rt/site/site.h"

#include <stdlib.h>
#include <string.h>

// A V-cycle launches one nest on each level with each colour.
enum { MAX_VERDICTS = 256, MAX_BYTES = 4 << 20, MAX_KEY_WORDS = MAX_BYTES / sizeof(int64_t) };

struct verdict {
  struct verdict *next;    // used longer ago
  const struct site *site; // never reused, unlike the address of a nest in a library
  size_t bytes;
  bool legal;
  int64_t skew;
  char reason[sizeof((struct launch *)0)->reason];
  int64_t count;
  int64_t words[]; // the key, and then the probes' summaries
};

static __thread struct verdict *verdicts;

// Makes room for `count` more words. The first pass, with no buffer, only counts.
static int64_t *reserve(struct key *key, int64_t count) {
  int64_t *place = key->words ? key->words + key->count : NULL;
  key->count += min64(count, MAX_KEY_WORDS + 1);
  return place;
}

static void append(struct key *key, const int64_t *words, int64_t count) {
  int64_t *place = reserve(key, count);
  if (place)
    memcpy(place, words, (size_t)count * sizeof *words);
}

// A probe that reads no memory is settled by the inspector's words.
PART(inspection)
static void append_probe(struct key *key, struct launch *launch, int probe, int loop, bool *done) {
  if (probe == STENCIL_NONE || done[probe] || !launch->nest->probes[probe].source_count)
    return;
  struct box box = view_whole_box(launch, loop);
  if (box_is_empty(&box))
    return;
  done[probe] = true;
  const struct summary *summary = view_summary(launch, probe, &box);
  append(key, &(int64_t){summary->affine}, 1);
  if (summary->affine) {
    append(key, &summary->origin, 1);
    append(key, summary->slopes, STENCIL_MAX_DEPTH);
    return;
  }
  int64_t *place = reserve(key, box_size(&box, launch->nest->probes[probe].mask));
  if (place)
    inspect_record(launch, probe, &box, place);
}

static void write_key(struct key *key, struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  bool done[nest->probe_count + 1];
  memset(done, 0, sizeof done);
  key->count = 0;
  append(key, launch->words + nest->kernel_words, nest->inspector_words);
  for (int index = 0; index < nest->loop_count; index++) {
    const struct stencil_loop *loop = &nest->loops[index];
    if (loop->count != STENCIL_NONE)
      append(key, &launch->words[loop->count], 1);
    append_probe(key, launch, loop->probe, loop->parent, done);
  }
  for (int index = 0; index < nest->access_count; index++) {
    const struct stencil_access *access = &nest->accesses[index];
    append(key, &launch->words[access->base], 1);
    for (int depth = 0; access->loop != STENCIL_NONE && depth <= nest->loops[access->loop].depth;
         depth++)
      append(key, &launch->words[access->strides[depth]], 1);
    for (int i = 0; i < access->term_count; i++) {
      append(key, &launch->words[access->terms[i].factor], 1);
      append_probe(key, launch, access->terms[i].probe, access->loop, done);
    }
  }
}

struct key key_make(struct launch *launch) {
  struct key key = {0};
  write_key(&key, launch);
  if (key.count <= MAX_KEY_WORDS &&
      (key.words = launch_allocate(launch, (size_t)key.count * sizeof *key.words)))
    write_key(&key, launch);
  return key;
}

bool key_is_cheap(const struct stencil_nest *nest) {
  for (int i = 0; i < nest->probe_count; i++)
    if (nest->probes[i].source_count)
      return false;
  return true;
}

static size_t summary_bytes(const struct launch *launch) {
  return (size_t)launch->nest->probe_count * sizeof *launch->summaries;
}

// Signals may not be held, so the list is whole at every step, if short of one verdict.
bool key_recall(struct launch *launch, const struct key *key, bool *legal) {
  const struct site *site = key->words ? site_if_known(launch->nest) : NULL;
  for (struct verdict **link = &verdicts; site && *link; link = &(*link)->next) {
    struct verdict *verdict = *link;
    if (verdict->site != site || verdict->count != key->count ||
        memcmp(verdict->words, key->words, (size_t)key->count * sizeof *key->words) != 0)
      continue;
    *link = verdict->next;
    __atomic_store_n(&verdict->next, verdicts, __ATOMIC_RELEASE);
    __atomic_store_n(&verdicts, verdict, __ATOMIC_RELEASE);
    *legal = verdict->legal;
    launch->skew = verdict->skew;
    memcpy(launch->reason, verdict->reason, sizeof launch->reason);
    memcpy(launch->summaries, verdict->words + verdict->count, summary_bytes(launch));
    return true;
  }
  return false;
}

// Keeps as many of the latest verdicts as fit, up to `most`.
static void forget_oldest(int most) {
  struct verdict **link = &verdicts;
  size_t bytes = 0;
  for (int count = 0; *link && count < most && (bytes += (*link)->bytes) <= MAX_BYTES; count++)
    link = &(*link)->next;
  while (*link) {
    struct verdict *verdict = *link;
    *link = verdict->next;
    free(verdict);
  }
}

static void forget_all(void) {
  forget_oldest(0);
}

void key_store(const struct launch *launch, const struct key *key, bool legal) {
  size_t key_bytes = (size_t)key->count * sizeof *key->words;
  size_t bytes = sizeof(struct verdict) + key_bytes + summary_bytes(launch);
  if (!key->words || bytes > MAX_BYTES)
    return;
  signals_hold();
  struct verdict *verdict = malloc(bytes);
  if (!verdict)
    return;
  *verdict =
      (struct verdict){.bytes = bytes, .legal = legal, .skew = launch->skew, .count = key->count};
  memcpy(verdict->reason, launch->reason, sizeof verdict->reason);
  memcpy(verdict->words, key->words, key_bytes);
  memcpy(verdict->words + key->count, launch->summaries, summary_bytes(launch));

  verdict->site = site_find(launch->nest);
  verdict->next = verdicts;
  verdicts = verdict;
  forget_oldest(MAX_VERDICTS);
  threads_call_at_end(forget_all);
}
