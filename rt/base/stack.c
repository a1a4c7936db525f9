#include "rt/base/stack.h"

#include "rt/base/arch.h"
#include "rt/base/heap.h"
#include "rt/base/pages.h"
#include "rt/base/signals.h"
#include "rt/base/threads.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LEAST_ROOM = 256 << 10, SPARE_BYTES = 8 << 20 }; // only the pages in use take memory

struct spare {
  char *low;
  size_t size;
};

static __thread struct {
  bool asked;
  void *low;
  size_t size;
  struct spare spare, deep;
} stack;

bool stack_is_own(const void *address) {
  pthread_attr_t attributes;
  if (!stack.asked) {
    signals_hold();
    heap_lock();
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
      pthread_attr_getstack(&attributes, &stack.low, &stack.size);
      pthread_attr_destroy(&attributes);
    }
    heap_unlock();
  }
  stack.asked = true;
  return (uintptr_t)address - (uintptr_t)stack.low < stack.size;
}

static void free_spare(struct spare *spare) {
  if (spare->low)
    munmap(spare->low, spare->size);
  *spare = (struct spare){0};
}

static void free_spares(void) {
  free_spare(&stack.spare);
  free_spare(&stack.deep);
}

static bool make_spare(struct spare *spare, size_t size) {
  signals_hold();
  char *low = mmap(NULL, size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (low == MAP_FAILED)
    return false;
  mprotect(low, PAGE_BYTES, PROT_NONE);
  threads_call_at_end(free_spares);
  free_spare(spare);
  *spare = (struct spare){low, size};
  return true;
}

__attribute__((noinline)) static bool needs_spare(uintptr_t here) {
  if (stack_is_own((void *)here) && here - (uintptr_t)stack.low >= LEAST_ROOM)
    return false;
  return stack.spare.low ? here - (uintptr_t)stack.spare.low >= SPARE_BYTES
                         : make_spare(&stack.spare, SPARE_BYTES);
}

bool stack_has_room(void) {
  uintptr_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack.low;
  return LEAST_ROOM <= room && room < stack.size;
}

void stack_call(void (*function)(void *), void *context) {
  if (!stack_has_room() && needs_spare((uintptr_t)__builtin_frame_address(0)))
    arch_call_on(context, function, stack.spare.low + SPARE_BYTES);
  else
    function(context);
}

// A kernel may need more than the original loop, as for the buffers of its results. No stack can be
// used beyond the machine's memory, which is the bound for a coroutine's or an unlimited one.
size_t stack_depth_for(const void *frame) {
  static _Atomic size_t memory;
  if (!memory)
    memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)arch_page_bytes();
  size_t size = stack_is_own(frame) && stack.size < memory ? 2 * stack.size : memory;
  return (size + SPARE_BYTES) & -PAGE_BYTES;
}

bool stack_deepen(size_t bytes) {
  return stack.deep.size >= bytes || make_spare(&stack.deep, bytes);
}

size_t stack_depth(void) {
  return stack.deep.size;
}

void stack_call_deep(void (*function)(void *), void *context) {
  arch_call_on(context, function, stack.deep.low + stack.deep.size);
}
