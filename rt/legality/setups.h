// A *setup* is a checked launch that a thread keeps, so that a repeat need not be checked again.
//
// A check depends on the launch's words and on the tables that its probes read. So a setup with
// tables has a copy of them, or is kept only while a GPU has them: its buffers learn of any write.
#ifndef STENCIL_RT_LEGALITY_SETUPS_H
#define STENCIL_RT_LEGALITY_SETUPS_H

#include "rt/access/view.h"
#include "rt/base/arch.h"
#include "rt/legality/tables.h"

// The start of a block from malloc, which is freed with its setup.
struct setup_note {
  struct setup_note *next;
};

struct setup {
  const struct site *site; // never reused, unlike the address of a nest in a library
  uint64_t hash, last_use;
  size_t bytes;
  int64_t skew, work;
  bool is_tight;
  struct ranges tables; // their hulls
  struct tables *copy;  // or null
  struct setup *next_on_gpu;
  struct setup_note *notes;
  // If a launch was one call of this kernel and nothing else, then so is a repeat in these modes.
  stencil_kernel *kernel;
  struct float_modes modes;
  bool is_alone; // as the launch was
  struct {
    struct report_row *row; // or null
    int64_t bytes, repeats, nanoseconds;
  } report;        // of a repeat
  int64_t *counts; // and all else that the check allocated
  int64_t words[]; // those after the kernels', up to the results
};

static inline bool setups_is_on_gpu(const struct setup *setup) {
  return setup->tables.count && !setup->copy;
}

// This thread's for these words, or null. It takes no lock, and allocates nothing.
struct setup *setups_find(const struct stencil_nest *nest, const int64_t *words);

// As legality_check, but from a setup if there is one. `is_rewritten` tells whether a GPU has
// written to any of some tables, and `sync` makes them current.
bool setups_check(struct launch *launch, enum precision precision,
                  bool (*is_rewritten)(const struct ranges *tables),
                  void (*sync)(const struct ranges *tables, bool writes));

// After a launch on a GPU, which has its tables now.
void setups_keep_with_tables(const struct launch *launch);
// Forgets those that have tables here.
void setups_forget(int64_t low, int64_t high);

#endif
