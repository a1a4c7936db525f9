// The runtime on AArch64. arch_x86_64.h says what each name is for.
#ifndef STENCIL_RT_BASE_ARCH_AARCH64_H
#define STENCIL_RT_BASE_ARCH_AARCH64_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ARCH_LEVELS_IN_WORDS "baseline or sve"

// 4, 16 or 64 KiB, as the kernel was built.
static inline int64_t arch_page_bytes(void) {
  return getpagesize();
}

// `yield` does nothing on a core with one thread, and this waits about as long as x86's `pause`.
static inline void arch_pause(void) {
  __asm__ volatile("isb");
}

static inline void arch_store_unseen(void *address, char byte) {
  __asm__ volatile("strb %w1, [%0]" : : "r"(address), "r"(byte) : "memory");
}

static inline void arch_move_unseen(void *to, const void *from, int64_t size) {
  uint64_t low, high;
  for (; size >= 16; size -= 16)
    __asm__ volatile("ldp %2, %3, [%1], 16\n\tstp %2, %3, [%0], 16"
                     : "+r"(to), "+r"(from), "=&r"(low), "=&r"(high)
                     :
                     : "memory");
  for (; size > 0; size--)
    __asm__ volatile("ldrb %w2, [%1], 1\n\tstrb %w2, [%0], 1"
                     : "+r"(to), "+r"(from), "=&r"(low)
                     :
                     : "memory");
}

__attribute__((always_inline)) static inline void arch_read_affinity(void *set, size_t size) {
  register long number __asm__("x8") = SYS_sched_getaffinity, thread __asm__("x0") = 0;
  register size_t second __asm__("x1") = size;
  register void *third __asm__("x2") = set;
  __asm__ volatile("svc 0" : "+r"(thread) : "r"(number), "r"(second), "r"(third) : "memory");
}

bool arch_fault_is_write(const void *context);

enum { EXCEPTION_FLAGS = 0x9f, TRAPS = EXCEPTION_FLAGS << 8 };

struct float_modes {
  uint64_t control, status;
};

static const struct float_modes float_modes_default = {0};

static inline struct float_modes float_modes_now(void) {
  struct float_modes modes;
  __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr"
                   : "=r"(modes.control), "=r"(modes.status)
                   :
                   : "memory");
  return modes;
}

// To write either register stalls the processor.
static inline void float_modes_restore(struct float_modes modes) {
  struct float_modes now = float_modes_now();
  if (modes.control != now.control)
    __asm__ volatile("msr fpcr, %0" : : "r"(modes.control) : "memory");
  if (modes.status != now.status)
    __asm__ volatile("msr fpsr, %0" : : "r"(modes.status) : "memory");
}

static inline bool float_modes_equal(struct float_modes a, struct float_modes b) {
  return a.control == b.control;
}

static inline bool float_modes_trap(struct float_modes modes) {
  return modes.control & TRAPS;
}

static inline uint32_t float_flags_now(void) {
  return float_modes_now().status & EXCEPTION_FLAGS;
}

static inline void float_flags_set(uint32_t flags) {
  struct float_modes modes = float_modes_now();
  modes.status = (modes.status & ~(uint64_t)EXCEPTION_FLAGS) | flags;
  float_modes_restore(modes);
}

#endif
