#include "rt/cpu/serial.h"

#include "rt/base/status.h"
#include "rt/base/threads.h"

static int64_t *state_of(const struct serial *serial) {
  return serial->launch->words + serial->launch->nest->state_first;
}

static char *terms_of(const struct serial *serial, int thread) {
  return serial->terms + thread * serial->room * serial->launch->nest->term_bytes;
}

bool serial_start(struct serial *serial, struct launch *launch, int threads, int64_t room) {
  serial->launch = launch;
  serial->room = room;
  atomic_init(&serial->turn, 0);
  serial->terms = launch_allocate(launch, (size_t)(threads * room * launch->nest->term_bytes) + 1);
  return serial->terms;
}

void serial_place_terms(const struct serial *serial, int thread, int64_t position,
                        int64_t *shifts) {
  shifts[STENCIL_TERMS] = (int64_t)(uintptr_t)terms_of(serial, thread);
  shifts[STENCIL_TERM_ROOM] = serial->room;
  shifts[STENCIL_FIRST_TERM] = position;
}

void serial_begin_part(struct serial *serial, int thread, int64_t part, int64_t *shifts) {
  if (atomic_load_explicit(&serial->turn, memory_order_acquire) == part)
    shifts[STENCIL_SERIAL_STATE] = (int64_t)(uintptr_t)state_of(serial);
  else
    serial_place_terms(serial, thread, 0, shifts);
}

void serial_end_part(struct serial *serial, int thread, int64_t part, int64_t points,
                     const int64_t *shifts) {
  for (unsigned rounds = 0; atomic_load_explicit(&serial->turn, memory_order_acquire) != part;)
    threads_relax(&rounds);
  if (shifts[STENCIL_TERMS]) {
    status_before_code();
    serial->launch->nest->add(state_of(serial), terms_of(serial, thread), serial->room, points);
    status_after_code(0, NULL, 0);
  }
  if (serial->launch->observer)
    serial->launch->observer->see(serial->launch->observer, state_of(serial), true);
  atomic_store_explicit(&serial->turn, part + 1, memory_order_release);
}
