#include "rt/stack.h"

#include "rt/pages.h"
#include "rt/threads.h"

#include <pthread.h>
#include <sys/mman.h>

enum { LEAST_ROOM = 256 << 10, SPARE_BYTES = 8 << 20 }; // only the pages in use take memory

static __thread struct {
  bool asked;
  void *low;
  size_t size;
  char *spare;
} stack;

bool stack_is_own(const void *address) {
  pthread_attr_t attributes;
  if (!stack.asked && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &stack.low, &stack.size);
    pthread_attr_destroy(&attributes);
  }
  stack.asked = true;
  return (uintptr_t)address - (uintptr_t)stack.low < stack.size;
}

static void free_spare(void) {
  munmap(stack.spare, SPARE_BYTES);
  stack.spare = NULL;
}

static bool make_spare(void) {
  char *spare = mmap(NULL, SPARE_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (spare == MAP_FAILED)
    return false;
  mprotect(spare, PAGE_BYTES, PROT_NONE);
  threads_call_at_end(free_spare);
  stack.spare = spare;
  return true;
}

// Its frame lets a debugger find the way back.
__attribute__((naked)) static void call_on(void *context, void (*function)(void *), void *top) {
  __asm__("push %rbp\n"
          ".cfi_def_cfa_offset 16\n"
          ".cfi_offset %rbp, -16\n"
          "mov %rsp, %rbp\n"
          ".cfi_def_cfa_register %rbp\n"
          "mov %rdx, %rsp\n"
          "call *%rsi\n"
          "leave\n"
          ".cfi_def_cfa %rsp, 8\n"
          "ret");
}

__attribute__((noinline)) static bool needs_spare(uintptr_t here) {
  if (stack_is_own((void *)here) && here - (uintptr_t)stack.low >= LEAST_ROOM)
    return false;
  return stack.spare ? here - (uintptr_t)stack.spare >= SPARE_BYTES : make_spare();
}

void stack_call(void (*function)(void *), void *context) {
  uintptr_t here = (uintptr_t)__builtin_frame_address(0), room = here - (uintptr_t)stack.low;
  if ((room < LEAST_ROOM || room >= stack.size) && needs_spare(here))
    call_on(context, function, stack.spare + SPARE_BYTES);
  else
    function(context);
}
