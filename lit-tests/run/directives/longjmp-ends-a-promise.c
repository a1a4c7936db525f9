// RUN: %{spied} %s -O0 -o %t && %t | FileCheck %s --match-full-lines
// RUN: %{spied} %s -O2 -D_FORTIFY_SOURCE=2 -o %t && %t | FileCheck %s --match-full-lines
// RUN: %{spied} %s -O2 -static -o %t && %t | FileCheck %s --match-full-lines
#include "Inputs/spy.h"

#include <pthread.h>
#include <setjmp.h>
#include <ucontext.h>

static jmp_buf outer, inner;
static ucontext_t main_context, other_context;

static void jump_out(void) {
#pragma stencil data(memory[2 : 2])
  {
#pragma stencil host(read : memory[2])
    longjmp(inner, 1);
  }
}

__attribute__((noinline)) static void catch_jump(void) {
  if (!setjmp(inner))
    jump_out();
}

static void two_jumps(void) {
#pragma stencil data(memory[0])
  {
    catch_jump();
    show("inner"); // CHECK: inner: kept=k....................... sync=..r.....................
    longjmp(outer, 1);
  }
}

static void in_one_frame(void) {
  if (setjmp(inner))
    return;
#pragma stencil data(memory)
  {
    show("one frame");
    longjmp(inner, 1);
  }
}

static void coroutine(void) {
#pragma stencil data(memory[5])
  {
    show("coroutine");
    swapcontext(&other_context, &main_context);
  }
}

static void interleave(char *stack, int size) {
  getcontext(&other_context);
  other_context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
  other_context.uc_link = &main_context;
  makecontext(&other_context, coroutine, 0);
}

static void resume(void) {
  swapcontext(&main_context, &other_context);
}

static void out_of_order(void) {
#pragma stencil data(memory[0])
  { resume(); }
  show("first closed");
  resume();
  show("both closed");
}

static void *thread(void *unused) {
#pragma stencil enter data(memory[7])
#pragma stencil exit data(memory[7])
  full_releases = 0;
#pragma stencil data(memory[1])
  {
    show("thread");
    pthread_exit(unused);
  }
}

int main(void) {
  if (!setjmp(outer))
    two_jumps();
  show(full_releases ? "outer" : "not released"); // CHECK-NEXT: outer:

  in_one_frame(); // CHECK-NEXT: one frame:

  // CHECK-NEXT: coroutine: kept=k....k..................
  // CHECK-NEXT: first closed: kept=.....k..................
  // CHECK-NEXT: both closed:
  char stack[1 << 16];
  interleave(stack, sizeof stack);
  out_of_order();

  // A longjmp would go unseen on another stack.
  // CHECK-NEXT: coroutine: kept=k.......................
  // CHECK-NEXT: first closed:
  // CHECK-NEXT: both closed:
  static char far_stack[1 << 16];
  interleave(far_stack, sizeof far_stack);
  out_of_order();

  catch_jump();
  show("again"); // CHECK-NEXT: again: sync=..r.....................

  pthread_t id;
  pthread_create(&id, 0, thread, 0); // CHECK-NEXT: thread: kept=.k......................
  pthread_join(id, 0);
  show(full_releases ? "exited" : "not released"); // CHECK-NEXT: exited:
}
