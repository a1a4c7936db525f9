// Stands in for the compiler: describes a nest to the runtime, and interprets the same description
// point by point, as the original loop would run.
#ifndef STENCIL_TESTS_UNIT_MODEL_H
#define STENCIL_TESTS_UNIT_MODEL_H

#include "harness.h"

#include "rt/legality/legality.h"

enum {
  MODEL_PARTS = 32, // the most loops, accesses or probes
  MODEL_WORDS = 512,
  MODEL_VARIANTS = 4,
  MODEL_ARENA_BYTES = 1 << 14,
  READ = STENCIL_READ | STENCIL_ALWAYS,
  WRITE = STENCIL_WRITE | STENCIL_ALWAYS
};

// The counters outside the probe's mask are zero. `parameter` is one of the inspector's words.
typedef int64_t probe_function(const int64_t *counters, int64_t parameter);

extern struct model {
  struct stencil_nest nest;
  struct launch launch;
  struct stencil_variant variants[MODEL_VARIANTS];
  struct stencil_loop loops[MODEL_PARTS];
  struct stencil_access accesses[MODEL_PARTS];
  struct stencil_probe probes[MODEL_PARTS];
  struct stencil_hazard hazards[MODEL_PARTS];
  struct stencil_private privates[STENCIL_MAX_PRIVATE];
  struct stencil_cover covers[MODEL_PARTS];
  probe_function *functions[MODEL_PARTS];
  bool depends_on_data[MODEL_PARTS]; // the access is skipped at points that no probe tells
  uint64_t memory;                   // what the random probes that read memory find there
  int64_t inspected;                 // how many values the runtime has asked for
  int64_t words[MODEL_WORDS];
  int word_count;
  char text[2 * MODEL_PARTS]; // accesses are called A, B, C and so on
} model;

// What random nests address.
extern char model_arena[MODEL_ARENA_BYTES];

// Starts a new nest, with a band of parallel loops that have these counts.
#define NEST(...) model_start((const int64_t[STENCIL_MAX_DEPTH + 1]){__VA_ARGS__})
void model_start(const int64_t *counts);
void model_make_wavefront(void);
void model_shuffle_order(void);
void model_set_kernel(stencil_kernel *kernel);
// Finds the variant of the baseline with these flags, or adds it.
struct stencil_variant *model_variant(int64_t flags);
// Gives the nest one word of results, in model_result().
void model_set_results(stencil_combiner *combine, int64_t identity);
int64_t *model_result(void);

// Adds a loop that is not parallel. With a probe, `count` is ignored.
int model_loop(int parent, int64_t count, int probe);

// Adds an access to the loop that was added last. The strides follow the size.
#define ACCESS(flags, array, address, size, ...)                                                   \
  model_access(flags, array, (int64_t)(address), size,                                             \
               (const int64_t[STENCIL_MAX_DEPTH]){__VA_ARGS__})
struct stencil_access *model_access(int flags, int array, int64_t address, int size,
                                    const int64_t *strides);
void model_cell(int flags, int64_t address, int size);
void model_private(int array, enum stencil_private_kind kind, int size);

int model_probe(uint32_t mask, probe_function *function, int64_t parameter);
// Reads table[the counter at `depth`].
int model_table(int depth, const int64_t *table);
int64_t *model_parameter(int probe);
struct stencil_term *model_term(struct stencil_access *access, int probe, int64_t factor);
void model_row(struct stencil_access *access, int probe);
void model_guard(struct stencil_access *access, int probe);

// A small nest in the arena, with any of the features above but private arrays.
void model_randomise(void);

// Starts a launch, and runs the legality check.
bool model_check(enum precision precision);
void model_start_launch(void); // without a check
bool model_refuses(const char *reason);

// One access at one point.
struct event {
  const struct stencil_access *access;
  int64_t counters[STENCIL_MAX_DEPTH];
  int64_t address;
};
typedef void event_visitor(const struct event *event, void *context);

// Those of one point of the band, in order.
void model_visit_point(const int64_t *counters, event_visitor *visit, void *context);
// Those of the whole nest, in order. The array is valid until the next call.
const struct event *model_events(int *count);

// Steps to the next point of a box of the band, in the kernels' order, or returns false.
bool model_next_point(const int64_t *first, const int64_t *end, int64_t *counters);

// Writes hashes of the counters and of all that the point has read. `shifts`, if not null, move
// each array.
void model_run_point(const int64_t *counters, const int64_t *shifts);
void model_run_original(void);

#endif
