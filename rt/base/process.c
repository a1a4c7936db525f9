#include "rt/base/process.h"

#include "rt/abi/nest.h"
#include "rt/base/pin.h"

#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_LAST_CALLS = 8 };

// Each starts with the value that makes compiled code call.
int64_t __stencil_runtime_may_disable = 1;
__thread int64_t __stencil_runtime_pending = 1;

static atomic_bool is_unloading, is_past_destructors, stays;
static void (*_Atomic last_calls[MOST_LAST_CALLS])(void);

static struct {
  uintptr_t low, high;
  bool is_program;
} own;

// The program comes first.
static int find_own(struct dl_phdr_info *object, size_t size, void *is_first) {
  (void)size;
  uintptr_t low = UINTPTR_MAX, high = 0;
  for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
       part++)
    if (part->p_type == PT_LOAD) {
      low = low < UINTPTR_MAX ? low : object->dlpi_addr + part->p_vaddr;
      high = object->dlpi_addr + part->p_vaddr + part->p_memsz;
    }
  bool found = low <= (uintptr_t)&own && (uintptr_t)&own < high;
  if (found)
    own = (typeof(own)){low, high, *(bool *)is_first};
  *(bool *)is_first = false;
  return found;
}

static void locate(void) {
  if (!own.high)
    dl_iterate_phdr(find_own, &(bool){true});
}

bool process_is_program(void) {
  locate();
  return own.is_program;
}

bool process_has_address(const void *address) {
  locate();
  return own.low <= (uintptr_t)address && (uintptr_t)address < own.high;
}

struct range process_own_addresses(void) {
  locate();
  return (struct range){(int64_t)own.low, (int64_t)own.high};
}

// Destructors run for exit as for dlclose, but then after the exit handlers. From there on other
// libraries may still launch, and a dlclose must not take the code from under them.
static void stay_for_exit(void) {
  if (is_unloading)
    return;
  pin_library(&own);
  stays = true;
}

void process_watch_exit(void) {
  if (!process_is_program())
    atexit(stay_for_exit);
}

void process_start_unloading(void) {
  is_unloading = true;
}

bool process_is_exiting(void) {
  return stays || (is_unloading && process_is_program());
}

// A handler that is registered while destructors run at exit is called after them all.
void process_make_last_calls(void) {
  is_past_destructors = true;
  for (int i = 0; i < MOST_LAST_CALLS; i++) {
    void (*function)(void) = atomic_exchange(&last_calls[i], NULL);
    if (function && (!process_is_exiting() || atexit(function) != 0))
      function();
  }
}

void process_call_last(void (*function)(void)) {
  static atomic_int count;
  last_calls[count++ % MOST_LAST_CALLS] = function;
  if (is_past_destructors)
    process_make_last_calls();
}
