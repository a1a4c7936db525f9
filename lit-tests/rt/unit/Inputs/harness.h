// What the unit tests share: registration, seeded numbers, and failures of the system.
#ifndef STENCIL_TESTS_UNIT_HARNESS_H
#define STENCIL_TESTS_UNIT_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

void test_register(const char *file, const char *name, void (*test)(void **));

#define TEST(name)                                                                                 \
  static void name(void **);                                                                       \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    test_register(__FILE_NAME__, #name, name);                                                     \
  }                                                                                                \
  static void name(void **state __attribute__((unused)))

// `while (next_trial(count))` repeats with seeds from 1 to `count`.
bool next_trial(int count);
extern int trial;

// An assertion that names the seed.
#define CHECK(condition)                                                                           \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      fail_msg("%s is false with seed %d", #condition, trial);                                     \
      __builtin_unreachable();                                                                     \
    }                                                                                              \
  } while (0)

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

uint64_t mix(uint64_t a, uint64_t b);
// From `low` to `high`, both included.
int64_t between(int64_t low, int64_t high);
bool one_in(int chances);
void fill_randomly(void *memory, size_t size);

// The allocation with this number, counted from one, fails; zero lets all succeed. Returns whether
// the failure that was last asked for has happened.
bool fail_allocation(int number);
// pthread_create fails while this is set.
extern bool refuse_threads;

// Zeroed pages that can be read and written.
char *map_pages(int count);

#endif
