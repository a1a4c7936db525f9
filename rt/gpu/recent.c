// A check depends on the launch's words and on the tables that its probes read. The launch has put
// those tables on the device, so the buffers learn of any write to them: the host's makes them
// stale, and a kernel's makes them newer until they are fetched.
#include "rt/gpu/recent.h"

#include "rt/gpu/buffer.h"
#include "rt/legality/key.h"
#include "rt/legality/legality.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LAUNCHES = 256 }; // a V-cycle launches each nest on each level

struct recent {
  struct recent *next; // used longer ago
  const void *site;    // never reused, unlike the address of a nest in a library
  struct memo_key key;
  struct ranges tables;
  int64_t checked[]; // what the launch's check allocated
};

static __thread struct recent *recents;

static const void *site_if_any(const struct stencil_nest *nest) {
  return __atomic_load_n(nest->site, __ATOMIC_RELAXED);
}

static void unlink_recent(struct recent **link) {
  struct recent *recent = *link;
  *link = recent->next;
  free(recent->key.words);
  ranges_free(&recent->tables);
  free(recent);
}

static bool list_tables(const struct launch *launch, struct ranges *tables) {
  const struct stencil_nest *nest = launch->nest;
  bool listed = true;
  for (const struct stencil_probe *probe = nest->probes; probe < nest->probes + nest->probe_count;
       probe++)
    for (int i = 0; listed && i < probe->source_count; i++) {
      const struct view *view = &launch->views[nest->sources[probe->first_source + i]];
      listed = view->empty || ranges_add(tables, view->low, view->high);
    }
  return listed;
}

void recent_store(struct launch *launch) {
  size_t size = legality_bytes(launch->nest);
  struct recent *recent = launch->nest->probe_count && !launch->is_recent && buffers
                              ? malloc(sizeof *recent + size)
                              : NULL;
  if (!recent)
    return;
  *recent = (struct recent){recents, site_if_any(launch->nest), memo_key_of_words(launch), {0}};
  memcpy(recent->checked, launch->counts, size);
  recents = recent;
  if (!recent->key.words || !list_tables(launch, &recent->tables))
    unlink_recent(&recents);
  struct recent **link = &recents;
  for (int count = 0; *link && count < MAX_LAUNCHES; count++)
    link = &(*link)->next;
  if (*link)
    unlink_recent(link);
}

static bool has_newer(const struct ranges *tables) {
  const struct buffer *buffer = buffers;
  while (buffer && !ranges_meet_any(&buffer->newer, tables))
    buffer = buffer->next;
  return buffer;
}

bool recent_recall(struct launch *launch) {
  struct memo_key key =
      recents && launch->nest->probe_count ? memo_key_of_words(launch) : (struct memo_key){0};
  struct recent **link = &recents;
  while (key.words && *link &&
         ((*link)->site != site_if_any(launch->nest) || !memo_key_equals(&(*link)->key, &key)))
    link = &(*link)->next;
  struct recent *recent = key.words ? *link : NULL;
  free(key.words);
  if (!recent || has_newer(&recent->tables))
    return false;
  *link = recent->next;
  recent->next = recents;
  recents = recent;
  memcpy(launch->counts, recent->checked, legality_bytes(launch->nest));
  return launch->is_recent = true;
}

void recent_forget(int64_t low, int64_t high) {
  for (struct recent **link = &recents; *link;)
    if (ranges_meet(&(*link)->tables, low, high))
      unlink_recent(link);
    else
      link = &(*link)->next;
}

void recent_forget_all(void) {
  while (recents)
    unlink_recent(&recents);
}
