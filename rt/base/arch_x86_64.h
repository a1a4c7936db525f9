// The runtime on x86-64.
#ifndef STENCIL_RT_BASE_ARCH_X86_64_H
#define STENCIL_RT_BASE_ARCH_X86_64_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>

#define ARCH_LEVELS_IN_WORDS "baseline, avx2 or avx512"

// The unit of mapping and protection.
static inline int64_t arch_page_bytes(void) {
  return 4096;
}

// Within a spin.
static inline void arch_pause(void) {
  __builtin_ia32_pause();
}

// A memcpy that sanitizers do not see.
static inline void arch_move_unseen(void *to, const void *from, int64_t size) {
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

// The same for one byte.
static inline void arch_store_unseen(void *address, char byte) {
  __asm__ volatile("movb %1, (%0)" : : "r"(address), "q"(byte) : "memory");
}

// With no call of the C library.
__attribute__((always_inline)) static inline void arch_read_affinity(void *set, size_t size) {
  long number = SYS_sched_getaffinity;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(0L), "S"(size), "d"(set)
                   : "rcx", "r11", "memory");
}

// `context` is that of a handler of SIGSEGV.
static inline bool arch_fault_is_write(const void *context) {
  enum { IS_WRITE = 2 };
  return ((const ucontext_t *)context)->uc_mcontext.gregs[REG_ERR] & IS_WRITE;
}

// A thread's rounding, flush-to-zero and trapping modes, and its exception flags. The functions of
// fenv.h are in libm, which the program may not link.

enum { EXCEPTION_FLAGS = 0x3f }; // in both units

struct float_modes {
  uint32_t sse;
  uint16_t x87;
};

static const struct float_modes float_modes_default = {.sse = 0x1f80, .x87 = 0x37f};

static inline struct float_modes float_modes_now(void) {
  struct float_modes modes;
  __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(modes.sse), "=m"(modes.x87));
  return modes;
}

static inline void float_modes_restore(struct float_modes modes) {
  __asm__ volatile("ldmxcsr %0\n\tfnclex\n\tfldcw %1"
                   :
                   : "m"(modes.sse), "m"(modes.x87)
                   : "memory");
}

static inline bool float_modes_equal(struct float_modes a, struct float_modes b) {
  return (a.sse | EXCEPTION_FLAGS) == (b.sse | EXCEPTION_FLAGS) && a.x87 == b.x87;
}

static inline bool float_modes_trap(struct float_modes modes) {
  return (modes.sse >> 7 & modes.x87 & EXCEPTION_FLAGS) != EXCEPTION_FLAGS;
}

// Those of both units, as fetestexcept sees them.
static inline uint32_t float_flags_now(void) {
  uint32_t sse;
  uint16_t x87;
  __asm__ volatile("stmxcsr %0\n\tfnstsw %1" : "=m"(sse), "=m"(x87) : : "memory");
  return (sse | x87) & EXCEPTION_FLAGS;
}

// In the SSE unit, where that never traps. The runtime raises none in the other.
static inline void float_flags_set(uint32_t flags) {
  uint32_t now;
  __asm__ volatile("stmxcsr %0" : "=m"(now) : : "memory");
  uint32_t wanted = (now & ~EXCEPTION_FLAGS) | flags;
  if (wanted != now)
    __asm__ volatile("ldmxcsr %0" : : "m"(wanted) : "memory");
}

#endif
