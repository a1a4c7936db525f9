// Snapshots of a set of bytes, each packed into one block, and the differences between two.
#ifndef STENCIL_RT_VERIFY_SNAPSHOT_H
#define STENCIL_RT_VERIFY_SNAPSHOT_H

#include "rt/verify/element.h"

// Where bytes are to be found: those of the i-th window at their address plus the i-th shift.
struct stage {
  struct ranges windows;
  int64_t *shifts;
};

// Room for `count` snapshots, `size` bytes apart, or null. The room is taken out of the set, which
// may be a guess that overruns its arrays.
char *snapshot_allocate(struct ranges *bytes, int count, int64_t *size);

// `stage` may be null. Sanitizers see neither of these.
void snapshot_take(const struct ranges *bytes, const struct stage *stage, char *snapshot);
// Writes only the bytes in which `wanted` differs from `now`.
void snapshot_restore(const struct ranges *bytes, const struct stage *stage, const char *wanted,
                      const char *now);

// Makes a snapshot of `bytes` one of `part`, which lies within them.
void snapshot_narrow(const struct ranges *bytes, const struct ranges *part, char *snapshot);

// Starts with its first four members.
struct differences {
  const struct launch *launch; // or null, for single bytes
  const struct ranges *bytes;
  const char *first, *second;
  struct element element;
  int64_t offset;             // of the element in the snapshots
  int64_t range, start, next; // the last two are offsets
};

// Goes on to the next element of the launch whose bits differ.
bool snapshot_next_difference(struct differences *differences);
// Pushes all such elements, in order.
void snapshot_list_changes(const struct launch *launch, const struct ranges *bytes,
                           const char *before, const char *after, struct ranges *changed);

#endif
