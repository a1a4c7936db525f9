// What the parts of the runtime know of one launch.
#ifndef STENCIL_RT_SITE_LAUNCH_H
#define STENCIL_RT_SITE_LAUNCH_H

#include "rt/abi/nest.h"
#include "rt/base/numbers.h"
#include "rt/base/pages.h"

#include <stdbool.h>
#include <stddef.h>

enum { CUT_AT_PIVOTS = -1 };

// Is shown the state of each piece of a launch, in order; or, if it `is_running`, that of the
// serial results after the piece.
struct observer {
  void (*see)(struct observer *observer, const int64_t *state, bool is_running);
};

struct launch {
  struct stencil_inspection inspection; // first, so that its callback can find the launch
  const struct stencil_nest *nest;
  int64_t *words;
  int64_t work;
  bool may_decline; // under `auto`, where the original loop runs if it is expected to be faster
  bool must_wait;   // in the queue, however small it is
  bool is_alone;    // it takes one thread, although it has work for more
  bool is_on_trial; // its time is being taken
  // The nanoseconds for a unit of work in the best way that does not wait.
  double usual_rate;
  // Makes current what a probe reads, before its first run. May be null.
  void (*before_probe)(struct launch *launch, int probe);
  // If it is to pause for signal handlers, when it has done some first part of its points; or null.
  // `abandon` is called if a handler does not return.
  void (*pause)(struct launch *launch, void (*abandon)(void *context), void *context);
  struct observer *observer; // or null
  int64_t turn;              // see status.h
  // Memory in the frame of its site, for launch_allocate.
  char *room;
  size_t room_bytes, room_used;

  // Filled in by the legality check.
  int64_t *counts;           // for each loop, the most iterations it makes
  struct view *views;        // for each access
  struct summary *summaries; // for each probe, over all its points
  bool *prepared;            // for each probe: it has been run
  int64_t listed;            // how many values of probes the check has taken one by one
  int64_t spent, allowance;  // see launch_spend
  int64_t skew;              // of a wavefront; or CUT_AT_PIVOTS, as in pivots.h
  bool is_put_off;           // its check ran out of allowance, so its time tells a trial nothing
  bool is_tight;             // the views are
  bool is_kept;              // and so are those of its setup
  bool writes_shared;        // memory, by sharing.c

  bool asked_system;     // about its pages, as each repeat must
  stencil_kernel *whole; // if it ran as one call of this would, without a hold of signals

  int64_t bytes;             // read and written, if there is to be a report
  int64_t check_nanoseconds; // likewise, or for a trial
  const char *choice;        // why `auto` chose the CPU or a GPU, or null
  const char *untiled;       // why it does not wait in the queue, or null
  bool drops_results;        // nobody wants them
  bool is_large;             // for the caches
  bool is_step;              // it waits all the same, as in steps.h
  // In a queue, the variant with which it may be the first of a pair, and the launch after which it
  // may be the second; or null.
  const struct stencil_variant *pairs;
  const struct launch *follows;
  int64_t ahead[2]; // the rows and columns by which its counters then lead the taps
  char reason[320]; // why it does not run where it was meant to
  struct page_cache pages;
};

static const int64_t no_shifts[STENCIL_SHIFTS];

// Writes the reason and returns false.
__attribute__((format(printf, 2, 3))) bool launch_refuse(struct launch *launch, const char *format,
                                                         ...);

// Counts the estimated nanoseconds of a step of the check. Returns false once they exceed the
// allowance, unless that is zero. The step is then skipped, and the worst is assumed of it.
static inline bool launch_spend(struct launch *launch, int64_t nanoseconds) {
  launch->spent += nanoseconds;
  return !launch->allowance || launch->spent <= launch->allowance;
}

// As malloc and free, but a small launch needs neither, nor the hold of signals that they do.
void *launch_allocate(struct launch *launch, size_t bytes);
void launch_free(const struct launch *launch, void *memory);
static inline bool launch_has_in_room(const struct launch *launch, const void *memory) {
  return (uintptr_t)memory - (uintptr_t)launch->room < launch->room_bytes;
}

// Makes a checked launch, with nothing in its room, outlive its site. `words` has room for those
// before the results' state.
void launch_move(struct launch *to, struct launch *from, int64_t *words);

// The number of points in the band.
int64_t launch_points_of(const struct stencil_nest *nest, const int64_t *words);
static inline int64_t launch_points(const struct launch *launch) {
  return launch_points_of(launch->nest, launch->words);
}

#endif
