// What waits in the queue: a launch, or a store, a memmove or a memset of host code.
#ifndef STENCIL_RT_QUEUE_ENTRY_H
#define STENCIL_RT_QUEUE_ENTRY_H

#include "rt/tiling/chain.h"

struct entry {
  enum { ENTRY_LAUNCH, ENTRY_STORE, ENTRY_MOVE, ENTRY_FILL } kind;
  struct link link;
  int64_t bytes;       // of memory that it holds
  int64_t nanoseconds; // that it should take
  union {
    struct {
      struct launch *launch;
      struct report_row *row;
      stencil_kernel *kernel;  // for its tiles
      struct course **courses; // for each probe, if any has one
      struct capture *capture; // or null
      // A *twin* shares the launch of an earlier entry, and has only its words and turn.
      bool is_twin, has_twins;
    };
    const struct stencil_store *store;
  };
  // Of a sweep that may take a shortcut, or null; and for each store how far on its copy is, or
  // zero.
  const struct copy_back *copy_back;
  uint8_t copies[STENCIL_MAX_SHORTCUTS];
  int64_t turn;   // see status.h
  int64_t *words; // a move's or a fill's are its arguments
};

// Of a launch's results.
static inline int64_t *entry_state(const struct entry *entry) {
  return entry->words + entry->launch->nest->state_first;
}

// Where one of its deliveries goes.
static inline struct range entry_place(const struct entry *entry, int index) {
  const struct stencil_nest *nest = entry->launch->nest;
  int64_t address = entry_state(entry)[nest->state_words + 1 + index];
  return (struct range){address, address + nest->deliveries[index].size};
}

// These return null for want of memory.

// Takes over what the launch's check allocated.
struct entry *entry_of_launch(struct launch *launch);
// For a launch without results, whose check would be the same as that of `earlier`.
struct entry *entry_of_twin(struct entry *earlier, const int64_t *words);
// The loads with a bit in `captured` are made at once, so that their bytes are free to change.
struct entry *entry_of_store(const struct stencil_store *store, const int64_t *words,
                             uint32_t captured);
// The two must not overlap.
struct entry *entry_of_move(int64_t to, int64_t from, int64_t size);
struct entry *entry_of_fill(int64_t to, int byte, int64_t size);

// Finds the courses of a launch's subscripts, or takes them from an earlier entry, or from none.
// No entry may have run yet.
void entry_trace_courses(struct entry *entry, const struct entry *earlier, int64_t chain_work);

// A copy of one that is no launch, with its words in `words`, where the caller may change
// addresses.
struct entry entry_moved(const struct entry *entry, int64_t words[STENCIL_MAX_STORE_WORDS]);

void entry_run_box(const struct entry *entry, const int64_t *first, const int64_t *end,
                   const int64_t *shifts);
// On as many threads as it is worth.
void entry_run(const struct entry *entry);

void entry_free(struct entry *entry);

#endif
