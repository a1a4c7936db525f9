#include "rt/memo.h"

#include "rt/inspect.h"
#include "rt/site.h"
#include "rt/view.h"

#include <stdlib.h>
#include <string.h>

// A V-cycle launches one nest on each level with each colour.
enum { MAX_VERDICTS = 64, MAX_KEY_WORDS = 1 << 19, MAX_STORED_WORDS = 1 << 19 };

struct verdict {
  struct verdict *next; // used longer ago
  bool legal;
  int64_t skew;
  char reason[sizeof((struct launch *)0)->reason];
  int64_t count;
  int64_t words[];
};

static int64_t stored_words;

// Makes room for `count` more words. The first pass, with no buffer, only counts.
static int64_t *reserve(struct memo_key *key, int64_t count) {
  int64_t *place = key->words ? key->words + key->count : NULL;
  key->count += min64(count, MAX_KEY_WORDS + 1);
  return place;
}

static void append(struct memo_key *key, const int64_t *words, int64_t count) {
  int64_t *place = reserve(key, count);
  if (place)
    memcpy(place, words, (size_t)count * sizeof *words);
}

// A probe that reads no memory is settled by the inspector's words.
static void append_probe(struct memo_key *key, struct launch *launch, int probe, int loop,
                         bool *done) {
  if (probe == STENCIL_NONE || done[probe] || !launch->nest->probes[probe].reads_memory)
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

static void write_key(struct memo_key *key, struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  bool done[nest->probe_count + 1];
  memset(done, 0, sizeof done);
  key->count = 0;
  append(key, launch->words + nest->kernel_words, nest->inspector_words);
  append(key, launch->counts, nest->loop_count);
  for (int loop = 0; loop < nest->loop_count; loop++)
    append_probe(key, launch, nest->loops[loop].probe, nest->loops[loop].parent, done);
  for (int index = 0; index < nest->access_count; index++) {
    const struct stencil_access *access = &nest->accesses[index];
    append(key, &launch->words[access->base], 1);
    for (int depth = 0; depth < launch->views[index].box.depth; depth++)
      append(key, &launch->words[access->strides[depth]], 1);
    for (int i = 0; i < access->term_count; i++) {
      append(key, &launch->words[access->terms[i].factor], 1);
      append_probe(key, launch, access->terms[i].probe, access->loop, done);
    }
  }
}

struct memo_key memo_key(struct launch *launch) {
  struct memo_key key = {0};
  write_key(&key, launch);
  if (key.count <= MAX_KEY_WORDS && (key.words = malloc((size_t)key.count * sizeof *key.words)))
    write_key(&key, launch);
  return key;
}

bool memo_recall(struct launch *launch, const struct memo_key *key, bool *legal) {
  struct verdict *found = NULL;
  shared_lock();
  struct site *site = key->words ? site_of(launch->nest) : NULL;
  for (struct verdict **link = site ? &site->verdicts : &found; *link; link = &(*link)->next) {
    struct verdict *verdict = *link;
    if (verdict->count != key->count ||
        memcmp(verdict->words, key->words, (size_t)key->count * sizeof *key->words) != 0)
      continue;
    *link = verdict->next;
    verdict->next = site->verdicts;
    found = site->verdicts = verdict;
    *legal = verdict->legal;
    launch->skew = verdict->skew;
    memcpy(launch->reason, verdict->reason, sizeof launch->reason);
    break;
  }
  shared_unlock();
  return found != NULL;
}

// Returns how many verdicts the site has left.
static int forget_oldest_beyond(struct site *site, int keep) {
  struct verdict **link = &site->verdicts;
  int count = 0;
  for (; *link && count < keep; count++)
    link = &(*link)->next;
  while (*link) {
    struct verdict *verdict = *link;
    *link = verdict->next;
    stored_words -= verdict->count;
    free(verdict);
  }
  return count;
}

void memo_store(const struct launch *launch, const struct memo_key *key, bool legal) {
  size_t bytes = (size_t)key->count * sizeof *key->words;
  struct verdict *verdict = key->words ? malloc(sizeof *verdict + bytes) : NULL;
  if (!verdict)
    return;
  *verdict = (struct verdict){.legal = legal, .skew = launch->skew, .count = key->count};
  memcpy(verdict->reason, launch->reason, sizeof verdict->reason);
  memcpy(verdict->words, key->words, bytes);

  shared_lock();
  struct site *site = site_of(launch->nest);
  int kept = site ? forget_oldest_beyond(site, MAX_VERDICTS - 1) : 0;
  while (kept > 0 && stored_words + key->count > MAX_STORED_WORDS)
    kept = forget_oldest_beyond(site, kept - 1);
  if (site && stored_words + key->count <= MAX_STORED_WORDS) {
    stored_words += key->count;
    verdict->next = site->verdicts;
    site->verdicts = verdict;
    verdict = NULL;
  }
  shared_unlock();
  free(verdict);
}
