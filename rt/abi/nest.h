// The descriptors that the compiler emits and the runtime reads.
//
// What is known at compile time is in a constant stencil_nest. What is known only at a launch is in
// an array of 64-bit words that the launch site fills in; a member marked "word" is an index into
// it. Objects of different versions link together because each carries the runtime that it needs.
#ifndef STENCIL_RT_ABI_NEST_H
#define STENCIL_RT_ABI_NEST_H

#include "rt/abi/magnitudes.h"
#include "rt/abi/parts.h"

#include <stdint.h>

// In an object, "runtime" is replaced by "v" and six digits of a hash of the runtime.
#define STENCIL_PREFIX "__stencil_runtime_"

enum {
  STENCIL_MAX_DEPTH = 8,
  STENCIL_MAX_TERMS = 4,
  STENCIL_MAX_GUARDS = 4,
  STENCIL_MAX_PRIVATE = 16,
  STENCIL_MAX_SHIFTED = 16,
  STENCIL_MAX_ARGUMENTS = 128,    // of a GPU kernel: the 1,024 bytes that OpenCL promises
  STENCIL_MAX_GPU_WORDS = 512,    // with those that it takes from its workspace
  STENCIL_CHUNK = 16,             // the bytes of its vector loads
  STENCIL_GUESSED_COUNT = 32,     // of a loop that cannot be counted
  STENCIL_ALL_LANES = 1 << 30,    // a thread had best take all its points as one piece
  STENCIL_WORK_SPACE = 256 << 20, // the most bytes that a kernel takes from its stack for the heap
  STENCIL_NONE = -1,
  // Results are combined by a fixed tree over this many consecutive points, on every device.
  STENCIL_SEGMENT = 64
};

enum stencil_image_kind { STENCIL_PTX, STENCIL_HSACO, STENCIL_SPIRV };
enum { STENCIL_IMAGE_KINDS = 3 };

// The kinds of arithmetic that a device may lack or do inexactly. Merely moving a float is none.
enum stencil_arithmetic {
  STENCIL_USES_HALVES = 1,
  STENCIL_USES_FLOATS = 2,
  STENCIL_USES_DOUBLES = 4,
  STENCIL_USES_FLOAT_DIVISION = 8, // or square roots
};

// A GPU kernel for one chip. The bytes are aligned to 16, and PTX is followed by a zero.
struct stencil_image {
  int64_t kind;
  const char *chip; // "sm_50", "gfx942", "gfx11-generic", or "" for SPIR-V
  const unsigned char *bytes;
  int64_t size;
  int64_t arithmetic; // of SPIR-V: enum stencil_arithmetic
};

// Groups are one-dimensional. Axes x, y and z are the last loops in the nest's `order`; a launch
// takes one iteration of any other.
struct stencil_shape {
  int64_t threads;
  int64_t tile[3]; // the points of a group along each axis
  int64_t march;   // the axis along which it takes STENCIL_PLANES instead, at least those; or none
  int64_t steps;   // the most that a launch can make
};

// A GPU kernel has a buffer for each array, and then its workspace. A buffer starts and ends on a
// whole chunk. Its words are the first `kernel_words`; for each array the host address and the size
// of its buffer; one for each private array; for each loop of the grid, by depth, the first counter
// of this launch and the loop's count; and then those below. If that would make too many arguments,
// the first words are in the workspace instead.
//
// The workspace starts with the state of each segment, and after those that of each piece. It also
// has the copies of each scratch array, one for each point of the grid, with their elements
// interleaved: that of point p is at the array's word + its address * points + p * its size.
enum stencil_launch_word {
  STENCIL_FIRST_WORDS, // where the workspace has them
  STENCIL_PLANES,

  // If this is not zero, the sweep kernel runs no points. Instead group (x, y) combines the
  // segments of piece x in row y, where a row is some consecutive pieces and ends in a short one.
  STENCIL_PIECE_SEGMENTS,
  STENCIL_ROW_SEGMENTS,
  STENCIL_ROW_PIECES,
  STENCIL_ALL_SEGMENTS,

  // The fused kernel makes an odd number of steps, and leaves the last in the target. Both arrays
  // have their first point at these host addresses, and the same stride along each axis.
  STENCIL_STEPS = STENCIL_PLANES + 1,
  STENCIL_SOURCE,
  STENCIL_TARGET,
  STENCIL_BORDER, // not zero if all steps have the border of the source, and none the target's
  STENCIL_STRIDES,
  STENCIL_LAUNCH_WORDS = STENCIL_STRIDES + 3
};

// How many of a GPU kernel's words are in its workspace.
static inline int64_t stencil_count_first_words(int64_t arrays, int64_t words) {
  int64_t excess = arrays + 1 + words - STENCIL_MAX_ARGUMENTS;
  return excess > 0 ? excess : 0;
}

// The fused kernel assumes that this access reads the source, so many points away along each axis.
struct stencil_tap {
  int32_t access;
  int32_t offsets[3];
  int32_t store; // the access that has written it, in a pair; all there is, in a shortcut
};

// Every counter runs from zero in steps of one. Parents come before their children, and the first
// loops of a nest are its band: one for each depth.
struct stencil_loop {
  int32_t parent, depth;
  int32_t parallel; // the kernels may reorder its iterations
  int32_t count;    // word, or none
  int32_t probe;    // gives the count if that varies with outer counters, or none
  int32_t guarded;  // some points may skip it, and its count mean nothing there
  int32_t cost;     // the work of an iteration, without the inner loops
};

// A value that the nest's inspector can compute from the counters at the depths in `mask`.
struct stencil_probe {
  uint32_t mask;
  int32_t first_source, source_count; // in the nest's `sources`: the accesses that it makes
  int32_t to_eldest;                  // the distance to the probe that is scanned for its kin
};
// What a probe gives where the nest does not compute its value.
#define STENCIL_ABSENT INT64_MIN

// The part of an address that is no affine function of the counters: factor * value.
struct stencil_term {
  int64_t low, high; // the value's range, if `ranged`
  int32_t ranged;
  int32_t probe;  // or none
  int32_t factor; // word
  int32_t is_row; // a pointer out of a table
  // One more than a probe that has bounds for it, but no values; or zero.
  int32_t bounded_by, unused;
};

enum stencil_access_flag {
  STENCIL_READ = 1,
  STENCIL_WRITE = 2,
  STENCIL_ALWAYS = 4,       // it happens at every point of its loops
  STENCIL_FROZEN = 8,       // no write of the nest may touch it, not even at the same point
  STENCIL_CELL = 16,        // the launch site makes this access, before or after the kernels
  STENCIL_INDEPENDENT = 32, // the user vouches for the computed subscripts of this array
  STENCIL_COVERED = 64,     // a read of scratch that always follows a write to its address
  // No access, but a subscript that must fit an integer of `size` bits.
  STENCIL_FITS_SIGNED = 128,
  STENCIL_FITS_UNSIGNED = 256,
  STENCIL_DISTINCT = 512, // it may not meet another write with this flag, not even at one point
  STENCIL_SPECULATED =
      1024,            // the kernels make this read where the loop, after `found ||`, would not
  STENCIL_APART = 2048 // by its type or by `restrict`, this gather meets no store of the kernels
};

// Of a value, or of each lane of a vector. STENCIL_CHECK does not compare what is unspecified.
enum stencil_type {
  STENCIL_INTEGER,
  STENCIL_HALF,
  STENCIL_BFLOAT,
  STENCIL_FLOAT,
  STENCIL_DOUBLE,
  STENCIL_EXTENDED,
  STENCIL_QUAD,
  STENCIL_UNSPECIFIED
};

// address = base + offset + the sum of stride * counter + the terms
struct stencil_access {
  int64_t offset;
  int32_t base;                       // word
  int32_t strides[STENCIL_MAX_DEPTH]; // words
  int32_t size, flags;
  int32_t loop;  // the innermost around it, or none for a cell
  int32_t array; // or none for a cell
  int32_t name;  // offset in the nest's `text`
  int32_t type;
  int32_t origin; // word: the address of its array, or none
  int32_t term_count, guard_count;
  int32_t bounded_by; // as for a term, but of the whole address
  // One more than the access whose value it stores, if the nest stores nothing but such copies.
  int32_t copied;
  int32_t
      guards[STENCIL_MAX_GUARDS]; // probes, with disjoint masks, absent where it does not happen
  struct stencil_term terms[STENCIL_MAX_TERMS];
};

// Within one point, `write` happens before `read`: either wholly, or in the same innermost loop.
struct stencil_cover {
  int32_t read, write;
  int32_t same_loop;
};

// Scratch is written before it is read at every point. The others are arrays of reductions.
enum stencil_private_kind {
  STENCIL_SCRATCH,
  STENCIL_ADD,
  STENCIL_AND,
  STENCIL_OR,
  STENCIL_XOR,
  STENCIL_FLOAT_ADD,
  STENCIL_FLOAT_MULTIPLY
};

// An array of which the kernels use private copies.
struct stencil_private {
  int32_t array, kind;
  int32_t size; // of an element
};

// The original loop must run if this probe is present at any point of `loop`.
struct stencil_hazard {
  int32_t probe, loop;
  int32_t reason; // offset in the nest's `text`
};

struct stencil_inspection {
  const int64_t *words;
  int64_t counters[STENCIL_MAX_DEPTH];
  int32_t (*readable)(struct stencil_inspection *, int64_t address, int64_t size);
};

// Gives a probe's values at `count` points from `counters` on, along the deepest loop of its mask.
typedef void stencil_inspector(struct stencil_inspection *, int64_t probe, int64_t count,
                               int64_t *values);
// A floating sum or product that keeps C's order is a *serial* result, and is never combined. These
// follow a kernel's shifts, and say what it does with the terms. With all of them zero it drops
// them.
enum stencil_shift {
  STENCIL_SERIAL_STATE = STENCIL_MAX_PRIVATE + STENCIL_MAX_SHIFTED, // it adds them to this state
  STENCIL_TERMS,      // or it stores them, in an array for each, of which the first is here
  STENCIL_TERM_ROOM,  // the length of each array
  STENCIL_FIRST_TERM, // the place in them of its first point
  // Zero, or more than the skew of a wavefront that leans. The box's second loop is then over
  // *diagonals*: a point's column plus this times its row. Each row of the box then has its own
  // state, and stores its terms where they would be if the rows were whole.
  STENCIL_LAG,
  STENCIL_SHIFTS
};
// Adds the terms of `count` points, at least one.
typedef void stencil_adder(int64_t *state, const void *terms, int64_t room, int64_t count);
// Runs the points from `first` up to `end`, both by depth, and combines their results into
// `state`. `shifts` are added to addresses: one for each private array, and from
// STENCIL_MAX_PRIVATE on one for each array in the nest's `movable`.
typedef void stencil_kernel(const int64_t *words, const int64_t *first, const int64_t *end,
                            int64_t *state, const int64_t *shifts);
// Combines the state of later points into that of earlier ones.
typedef void stencil_combiner(int64_t *earlier, const int64_t *later);

// Each has wider vectors than the one before. The architecture names them.
enum stencil_cpu_level { STENCIL_BASELINE, STENCIL_WIDE, STENCIL_WIDEST, STENCIL_CPU_LEVELS };

enum stencil_variant_flag {
  STENCIL_ON_GPU = 1,
  STENCIL_BYPASSES = 2,         // its stores bypass the caches
  STENCIL_FUSES = 4,            // it makes several launches in one
  STENCIL_HAS_STAGES = 1 << 10, // the same for launches of several nests, as in sequence.h
  STENCIL_DROPS = 8,            // it leaves the results out, and does not touch the state
  // It makes two launches of a band of two in one pass, and gets the words of the second for its
  // state. Its box is of the first, in whole vectors and multiples of STENCIL_PAIR_ROWS; `first`
  // goes on with where that of the second starts. By the taps, that lies one vector and their
  // greatest number of rows, if any is positive, before. No two stores of a launch may meet.
  STENCIL_PAIRS = 16,
  // It leaves the results out, and gets a table for its state. For each row of its box, in a band
  // of two, that has STENCIL_MAX_SHORTCUTS words: where the store of each tap goes at counter zero.
  // The rows are a multiple of STENCIL_SHORTCUT_ROWS, and have at least three vectors. Such a block
  // stores nothing that it has yet to load, up to STENCIL_PAIR_REACH columns back.
  STENCIL_SHORTCUTS = 32
};
enum { STENCIL_SHORTCUT_ROWS = 4, STENCIL_MAX_SHORTCUTS = 4 };
enum { STENCIL_PAIR_ROWS = 4, STENCIL_PAIR_REACH = 4 }; // the latter in columns, within a vector

// One way to run a nest, other than its original loop. Every member has 64 bits.
struct stencil_variant {
  int64_t flags, level;
  stencil_kernel *kernel;            // on the CPU
  int64_t lanes;                     // of a pair or a shortcut
  const struct stencil_site *second; // the variable of a pair's second nest

  const struct stencil_image *images; // on a GPU; at least one
  int64_t image_count;
  const char *entry;
  const struct stencil_shape *shapes; // by the kind of image

  // The link that it assumes between the launches that it fuses: the taps of each read what access
  // `store` of the one before has written, and these words do not change.
  const struct stencil_tap *taps;
  const int32_t *steady_words;
  int64_t tap_count, steady_count, store;
  const struct stencil_sequence *sequences; // by the kind of image
};

enum stencil_nest_flag {
  STENCIL_WAVEFRONT = 1,
  STENCIL_ORDERED = 2,  // the results depend on how the points are split, or on their order
  STENCIL_MAY_STOP = 4, // an assert may keep it from making an access that has STENCIL_ALWAYS
  STENCIL_NEAREST = 8,  // unlike the original loop, the kernels assume the default rounding
  STENCIL_BREAKS = 16,  // an inner loop may end before its count
  STENCIL_DEEP = 32,    // its local arrays are large, or their size is not known
  // Its points may set errno to different values. The kernels take them in the original order.
  STENCIL_ORDERS_ERRNO = 64,
  STENCIL_STATUS_IS_READ = 128, // its file asks for flags or an errno that a GPU would not keep
  STENCIL_MAY_PIVOT = 256,      // it may read a row or a column of what it writes
  STENCIL_HIDES_FLAGS = 512,    // its CPU kernels raise floating-point flags, and its loop none
  STENCIL_ALLOCATES = 1024,     // they have on their stack what its loop has on the heap
  STENCIL_LEANS = 2048,         // its CPU kernels take STENCIL_LAG
  STENCIL_MAY_SKIP = 4096       // most of its work is under tests, so a launch may have far less
};

enum stencil_verdict { STENCIL_UNJUDGED, STENCIL_LIBRARYS, STENCIL_PROGRAMS };

// A function that the compiler has taken for the C library's. The addresses are weak references.
struct stencil_function {
  const void *address;
  const void *alias;       // another name that glibc has for it, such as roundf64
  const void *interceptor; // a sanitizer's
  int64_t verdict;         // an enum stencil_verdict, for the runtime to fill in
  char name[];
};

// Why the kernels' values may differ from the original loop's.
enum stencil_leeway {
  STENCIL_REORDERS = 1,
  STENCIL_APPROXIMATES = 2,
  STENCIL_ANY_ZERO = 4,
  STENCIL_ROUNDS_OTHERWISE = STENCIL_REORDERS | STENCIL_APPROXIMATES
};

// A nest's variable, which is zero at first. Only the runtime writes it.
struct stencil_site {
  // Work is counted in instructions of the original loop. While nothing is pending, a site with
  // less need not call at all; nor, unless this is zero, one that is empty or whose `if` clause is
  // false.
  int64_t least_work;
  void *record;
};

// A launch with results may wait if its nest has a variant that drops them. The runtime then sets
// the word after the state, and *delivers* each result that is still wanted when the launch runs:
// it stores that at an address in one of the next words.
enum { STENCIL_MAX_DELIVERIES = 32 };
// Whether the result over some of the points is a lower bound of that over all.
enum stencil_growth {
  STENCIL_ANY_WAY,
  STENCIL_MAXIMUM,        // that passes NaNs by
  STENCIL_FICKLE_MAXIMUM, // that a NaN starts afresh
  STENCIL_SERIAL_SUM,     // of terms that are not negative; but one may be NaN
  STENCIL_REORDERED_SUM   // the same in double, but for rounding
};
struct stencil_delivery {
  int32_t word, size; // in the state
  int32_t is_sure;    // it is stored even if it is as it was at first
  int32_t growth;
};

// Every member has 64 bits.
struct stencil_nest {
  struct stencil_site *variable;
  const char *file, *function, *text;
  int64_t line, flags;
  int64_t leeway, output_count; // for STENCIL_CHECK

  const struct stencil_loop *loops;
  const struct stencil_access *accesses;
  const struct stencil_probe *probes;
  const struct stencil_hazard *hazards;
  const struct stencil_private *privates;
  const struct stencil_cover *covers;
  const int32_t *sources;
  int64_t loop_count, access_count, probe_count, hazard_count, private_count, cover_count;
  int64_t array_count;
  struct stencil_function *const *functions;
  int64_t function_count;
  int64_t movable; // a bit for each array that has a shift
  int64_t shifted; // the same, without those whose rows come from a table
  const struct stencil_rule *rules;
  int64_t rule_count;

  int64_t band;                        // how many loops the CPU kernel takes a box of
  int64_t order[STENCIL_MAX_DEPTH];    // their depths as the kernels nest them, outermost first
  int64_t cpu_tile[STENCIL_MAX_DEPTH]; // by depth; zero leaves it to the runtime
  int64_t lanes; // the fewest points worth a piece, if they run side by side through inner loops

  // The kernels read the first words, and the inspector the next. The results' state starts as
  // their initial values and ends as their final ones.
  int64_t kernel_words, inspector_words, state_first, state_words;
  const int64_t *identity; // the state of no points

  stencil_inspector *inspect;
  stencil_combiner *combine;
  const struct stencil_delivery *deliveries;
  int64_t delivery_count;
  stencil_adder *add;
  int64_t term_bytes;                     // of a point; zero if there is no serial result
  const struct stencil_variant *variants; // those with equal flags by rising level
  int64_t variant_count;
  const char *why_no_image;
  int64_t grid;   // how many loops a GPU shares out, at least `band`
  int64_t copied; // one more than an access, if all that a point does is to store what that loads
  // Unless it is null, this leads to the nest that may have the kernel of its sequence, or to null.
  const struct stencil_nest *const *sequence_owner;
};

// A launch site returns one of these, or a token: run the original loop, then pass it to `finish`.
// An odd token is for STENCIL_CHECK. The launch has run, so the site first hands its results over
// and calls `rewind`. It passes each output to `result` before that, and again after the loop.
enum stencil_outcome { STENCIL_RUN_ORIGINAL, STENCIL_DONE };

// Why a site does not ask for a launch.
enum stencil_skip {
  STENCIL_EMPTY,
  STENCIL_IF_FALSE,
  STENCIL_MAY_NOT_COMPUTE,
  STENCIL_MIXED_ERRORS
};

// `clause` is the value of the `device` clause, or null.
int64_t __stencil_runtime_launch(const struct stencil_nest *nest, int64_t *words, int64_t work,
                                 const char *clause);
int64_t __stencil_runtime_skip(const struct stencil_nest *nest, int64_t why);
void __stencil_runtime_finish(int64_t token);
void __stencil_runtime_rewind(int64_t token);
void __stencil_runtime_result(int64_t token, const char *name, int64_t type, int64_t low,
                              int64_t high);

// Unless this is zero, a region calls `begin` with the lines from its pragma to its statement; and
// if that gives true, `end`. They are for STENCIL_DISABLE.
extern int64_t __stencil_runtime_may_disable;
int64_t __stencil_runtime_begin(const char *file, int64_t first_line, int64_t last_line);
void __stencil_runtime_end(int64_t answer);

// Whether loading these bytes would not fault.
int32_t __stencil_runtime_readable(int64_t address, int64_t size);

// Whether a site may do the nest's invariant arithmetic: no floating-point trap is unmasked, and
// its functions are the library's.
int32_t __stencil_runtime_may_compute(const struct stencil_nest *nest);
// Sets errno, and returns what it was.
int32_t __stencil_runtime_swap_errno(int32_t value);

// Not zero while this thread has queued launches or data on a GPU. Only then need host code make
// the calls below. Signals may then be held, so it must make one often, and release in the end.
extern __thread int64_t __stencil_runtime_pending;

// For the report, host code sets this before each of them: "FILE:LINE: WHAT" it is about to do.
extern __thread const char *__stencil_runtime_cause;

// The host is about to read these bytes, to write them, or to end their life.
enum stencil_touch { STENCIL_READS, STENCIL_WRITES, STENCIL_ENDS };
void __stencil_runtime_touch(const void *address, int64_t size, int64_t how);

// The host is about to compare the float or double at this address. If that is the result of a
// launch that waits, this may give a positive number that it is no less than. The host asks again
// if a NaN would change the outcome, or to say that it can do nothing with the bound.
enum stencil_need { STENCIL_ANY_BOUND, STENCIL_WITHOUT_NAN, STENCIL_IN_VAIN };
enum stencil_bound { STENCIL_NO_BOUND, STENCIL_AT_LEAST, STENCIL_AT_LEAST_OR_NAN };
int64_t __stencil_runtime_bound(const void *address, int64_t size, int64_t need, double *bound);

// The host is about to call this function, which touches no memory if it is the library's.
void __stencil_runtime_call(struct stencil_function *function);

// What a function of the C or C++ library uses, besides the memory that its arguments name.
enum stencil_use {
  STENCIL_NOTHING,
  STENCIL_CLOCK,
  STENCIL_STDOUT,
  STENCIL_FILE,
  STENCIL_OSTREAM // of libstdc++
};
// The host is about to call such a function, and has touched that memory. `function` is null if its
// name is reserved. This releases unless the call can be made while launches wait.
void __stencil_runtime_library(struct stencil_function *function, int64_t use, void *stream);
// The host is about to read a string, or null.
void __stencil_runtime_string(const char *string);

enum stencil_release {
  STENCIL_UNPROMISED, // what no `data` section holds, and what an open `host` statement names
  STENCIL_EVERYTHING
};
// Runs the queue, copies back, and forgets the devices' copies.
void __stencil_runtime_release(int64_t what);

// A store of host code, with the loads that only it needs; none is larger than a word. Its words
// are the address of the store, those of the loads, and then the other values that it uses.
enum { STENCIL_MAX_LOADS = 15, STENCIL_MAX_STORE_WORDS = 48 };
struct stencil_store {
  void (*run)(const int64_t *words);
  int64_t load_count, word_count;
  uint8_t sizes[1 + STENCIL_MAX_LOADS]; // of the store and of the loads
  // It only scales one float or double, as passes/host/deliveries.h has it, and nobody asks what
  // that does to errno or the flags.
  uint8_t scales;
};

// Each of these does its work at once, or queues it.
void __stencil_runtime_store(const struct stencil_store *store, ...); // the words follow
void __stencil_runtime_move(void *to, const void *from, int64_t size);
void __stencil_runtime_fill(void *to, int64_t byte, int64_t size);

#endif
