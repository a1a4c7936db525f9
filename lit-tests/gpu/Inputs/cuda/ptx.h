// A stand-in for the CUDA driver that interprets PTX. It is test equipment: it shows that a kernel
// computes the right bits and breaks no rule of a card, and nothing about speed.
//
// The 32 threads of a warp run side by side. A register is a word for each of them, whose upper
// bits mean nothing: an instruction extends what it reads by its own type. Constants and the
// addresses of variables are registers too.
#ifndef STENCIL_TESTS_CUDA_PTX_H
#define STENCIL_TESTS_CUDA_PTX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WARP = 32, MOST_THREADS = 1024, MOST_OPERANDS = 6, MOST_VARIABLES = 120 };
typedef uint64_t lanes[WARP];
#define EACH_LANE for (int lane = 0; lane < WARP; lane++)

// clang-format off
#define OPCODES(F)                                                                                 \
  F(abs) F(add) F(addc) F(and) F(atom) F(bar) F(bfe) F(bfi) F(bra) F(brev) F(brx) F(clz)           \
  F(copysign) F(cos) F(cvt) F(cvta) F(div) F(ex2) F(exit) F(fma) F(ld) F(lg2) F(mad) F(max) F(min) \
  F(mov) F(mul) F(neg) F(not) F(or) F(popc) F(prmt) F(rcp) F(rem) F(ret) F(rsqrt) F(selp) F(setp)  \
  F(shf) F(shl) F(shr) F(sin) F(sqrt) F(st) F(sub) F(subc) F(trap) F(xor)
#define MODIFIERS(F)                                                                               \
  F(approx) F(cc) F(clamp) F(full) F(hi) F(idx) F(l) F(lo) F(nc) F(r) F(rmi) F(rn) F(rni) F(rpi)   \
  F(rzi) F(sync) F(to) F(uni) F(v2) F(v4) F(wide) F(wrap)
// clang-format on
#define AS_OPCODE(name) OP_##name,
#define AS_MODIFIER(name) MOD_##name,
enum opcode { OPCODES(AS_OPCODE) OP_COUNT };
enum modifier { MODIFIERS(AS_MODIFIER) MOD_COUNT };

enum space { GENERIC, GLOBAL, CONSTANT, SHARED, LOCAL, PARAMETER, SPACES };
enum outcome { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
enum fixed_register { ZERO, CARRY, THREAD_ID, GROUP_ID = THREAD_ID + 3, FIXED = GROUP_ID + 3 };

struct type {
  char kind; // b, u, s, f or p
  int bits;
};

struct instruction {
  enum opcode opcode, update; // the second is that of an atomic
  uint32_t modifiers;
  struct type type, source; // only a conversion has two
  enum space space;
  int outcomes; // for which a comparison holds
  int guard;    // a register, or ZERO
  bool is_negated;
  int operands[MOST_OPERANDS], operand_count; // registers, or the names of a branch's targets
  int list, list_length;                      // the operands that are in braces
  int address;                                // a register
  int64_t offset;
  int *targets, target_count;
  int line;
  int rank;      // a warp whose threads have parted goes on with the lowest
  int64_t warps; // that have run it
};

struct variable {
  const char *name;
  uint64_t address, size;
  unsigned char *bytes; // of a table
  size_t start;         // in the memory of a group or a thread
};

struct constant {
  int number;
  uint64_t value;
};

struct kernel {
  char *text;
  const char *name;
  struct instruction *code;
  struct constant *constants;
  int length, constant_count, registers;
  unsigned group_size[3]; // zeros if any will do
  struct {
    struct variable items[MOST_VARIABLES];
    int count;
    size_t bytes;
  } variables[SPACES];
  int parameter_count, parameter_sizes[512];
  int64_t launches, global_bytes, shared_bytes; // that its threads have loaded and stored
};

static inline bool has(const struct instruction *at, enum modifier modifier) {
  return at->modifiers >> modifier & 1;
}

static inline uint64_t extend(uint64_t value, struct type type) {
  int spare = 64 - type.bits;
  return type.kind == 's' ? (uint64_t)((int64_t)(value << spare) >> spare)
                          : value << spare >> spare;
}

// driver.c: ends the process, so that no test can pass by falling back.
_Noreturn void fault(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *zeroed(size_t count, size_t size);

// parse.c: what it does not know is a fault.
struct kernel *parse_kernel(const char *text);
void free_kernel(struct kernel *kernel);

// compute.c: any instruction that touches only registers, for the threads in `mask`.
void compute(const struct instruction *at, lanes *registers, uint32_t mask);
uint64_t compute_update(const struct instruction *at, uint64_t old, uint64_t value);

// memory.c. No address is one of the host, and none is better aligned than a card promises.
struct group {
  struct kernel *kernel;
  const uint64_t *parameters;
  unsigned id[3];
  unsigned char *shared, *local;
  struct history *history; // of each granule of shared memory
  int granule_shift;       // a granule is as small as the kernel's smallest access
  uint32_t interval;       // between barriers; it only grows
  bool is_backwards;       // the order of a warp's threads
};
uint64_t memory_allocate(size_t size);
void memory_free(uint64_t address);
// The bytes of an allocation, or null if they are not all in one.
unsigned char *memory_at(uint64_t address, size_t size);
uint64_t memory_place_variable(int number, uint64_t alignment);
uint64_t memory_window(enum space space);
void memory_start(struct group *group, int threads);
void memory_end(struct group *group);
void memory_access(struct group *group, const struct instruction *at, lanes *registers,
                   uint32_t mask, int first_thread);

// run.c
void run_kernel(struct kernel *kernel, const unsigned groups[3], const unsigned size[3],
                const uint64_t *parameters);

#endif
