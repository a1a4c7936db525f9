#include "harness.h"

#include "rt/base/pages.h"
#include "rt/base/settings.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { MAX_TESTS = 256, HUNG_SECONDS = 300 };

static struct {
  const char *file;
  struct CMUnitTest test;
} registered[MAX_TESTS];
static int registered_count;

int trial;
bool refuse_threads;
static uint64_t generator;
static int allocations_left;
static bool allocation_failed;

static int reset(void **state) {
  (void)state;
  generator = trial = 0;
  refuse_threads = false;
  fail_allocation(0);
  settings = (struct settings){
      .device = "cpu", .threads = 3, .level2_bytes = 1 << 12, .level3_bytes = 1 << 25};
  return 0;
}

void test_register(const char *file, const char *name, void (*test)(void **)) {
  registered[registered_count].file = file;
  registered[registered_count++].test = (struct CMUnitTest){name, test, reset, NULL, NULL};
}

bool next_trial(int count) {
  trial = trial < count ? trial + 1 : 0;
  generator = mix(0, trial);
  return trial != 0;
}

uint64_t mix(uint64_t a, uint64_t b) {
  uint64_t x = a * 0x9e3779b97f4a7c15 + b + 1;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

int64_t between(int64_t low, int64_t high) {
  return low + (int64_t)(mix(++generator, 0) % (uint64_t)(high - low + 1));
}

bool one_in(int chances) {
  return between(1, chances) == 1;
}

void fill_randomly(void *memory, size_t size) {
  for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
    uint64_t bits = mix(++generator, 0);
    memcpy((char *)memory + at, &bits, size - at < sizeof bits ? size - at : sizeof bits);
  }
}

char *map_pages(int count) {
  char *pages = mmap(NULL, (size_t)count * PAGE_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(pages != MAP_FAILED);
  return pages;
}

bool fail_allocation(int number) {
  bool failed = allocation_failed;
  allocations_left = number;
  allocation_failed = false;
  return failed;
}

static bool allocation_fails(void) {
  if (allocations_left == 0)
    return false;
  allocation_failed = --allocations_left == 0;
  return allocation_failed;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

void *__wrap_malloc(size_t size) {
  return allocation_fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
  return allocation_fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
  return allocation_fails() ? NULL : __real_aligned_alloc(alignment, size);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument) {
  return refuse_threads ? EAGAIN : __real_pthread_create(thread, attributes, start, argument);
}

int main(int argc, char **argv) {
  struct CMUnitTest tests[MAX_TESTS];
  size_t count = 0;
  char file[64];
  snprintf(file, sizeof file, "%s.c", argc > 1 ? argv[1] : "");
  for (int i = 0; i < registered_count; i++)
    if (strcmp(registered[i].file, file) == 0)
      tests[count++] = registered[i].test;
  if (count == 0) {
    fprintf(stderr, "usage: %s PART [PATTERN], where Inputs/PART.c has tests\n", argv[0]);
    return 2;
  }
  if (argc > 2)
    cmocka_set_test_filter(argv[2]);
  // A hold of signals, which only a request ends, would keep an alarm waiting.
  timer_t watchdog;
  timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGKILL}, &watchdog);
  timer_settime(watchdog, 0, &(struct itimerspec){.it_value.tv_sec = HUNG_SECONDS}, NULL);
  return _cmocka_run_group_tests(file, tests, count, NULL, NULL) != 0;
}
