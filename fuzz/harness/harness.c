#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "harness.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, MOST_ARRAYS = 1024, MOST_OWN_ROWS = 24, SLACK = 0xA5 };

static struct array {
  char *start, *pages; // the pages are null for an adopted array
  char *second;        // another mapping of the pages, or null
  long count, page_bytes;
  int kind; // zero if it is left out of the digests
} arrays[MOST_ARRAYS];
static int array_count, trial;
static uint64_t state, remembered;
static int has_specials, row_order;

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 29;
}

static uint64_t draw(void) {
  state += 0x632BE59BD9B4E019;
  return mix(mix(1, state), 2);
}

static long below(long limit) {
  return (long)(draw() % (uint64_t)limit);
}

FILE *log_file;

void begin(int seed) {
  if (!log_file) {
    log_file = fopen("/dev/null", "w");
    setvbuf(log_file, NULL, _IONBF, 0);
  }
  srand((unsigned)seed);
  state = (uint64_t)seed;
  has_specials = seed % 4 == 3;
  row_order = seed / 4 % 8;
  trial += !process.jump;
  remembered = 0;
}

static void fill_real(int kind, char *element) {
  static const double specials[] = {NAN,  INFINITY, -INFINITY, 0.0,    -0.0,
                                    3e38, 1e308,    1e-40,     1e-310, -1e-7};
  uint64_t bits = draw();
  double value = (double)(bits >> 11) * 0x1p-52 - 0.5;
  if (has_specials && bits % 256 < sizeof specials / sizeof *specials)
    value = specials[bits % 256];
  else if (bits % 16 == 0)
    value = floor(value * 2); // so that some are equal
  if (kind == REAL16)
    *(_Float16 *)element = (_Float16)value;
  else if (kind == REAL32)
    *(float *)element = (float)value;
  else if (kind == REAL64)
    *(double *)element = value;
  else
    *(long double *)element = value;
}

static void fill_bits(int size, char *element) {
  uint64_t bits = draw(), top = (uint64_t)1 << (8 * size - 1);
  uint64_t edges[] = {0, 1, 2, ~(uint64_t)0, top, top - 1};
  bits = bits % 16 < sizeof edges / sizeof *edges ? edges[bits % 16] : draw();
  memcpy(element, &bits, (size_t)size);
}

void *adopt(int kind, void *start, long count) {
  if (array_count == MOST_ARRAYS)
    abort();
  arrays[array_count++] = (struct array){.start = start, .count = count, .kind = kind};
  for (long i = 0; i < count; i++)
    if (kind > REAL)
      fill_real(kind, (char *)start + i * (kind % REAL));
    else
      fill_bits(kind, (char *)start + i * kind);
  return start;
}

// With a page on either side that cannot be touched.
// qemu cannot map the pages of a mapping again.
static void map_twice_through_file(char *first, char *second, size_t bytes) {
  int file = memfd_create("array", 0), access = PROT_READ | PROT_WRITE;
  if (write(file, first, bytes) != (ssize_t)bytes ||
      mmap(first, bytes, access, MAP_SHARED | MAP_FIXED, file, 0) != first ||
      mmap(second, bytes, access, MAP_SHARED | MAP_FIXED, file, 0) != second)
    abort();
  close(file);
}

static char *reserve(long bytes) {
  char *pages =
      mmap(NULL, (size_t)bytes + 2L * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    abort();
  return pages + PAGE;
}

static void release(char *pages, long bytes) {
  if (pages)
    munmap(pages - PAGE, (size_t)bytes + 2L * PAGE);
}

void *array(int kind, long count) {
  count = count < 0 ? 0 : count;
  long size = kind % REAL, bytes = count * size, page_bytes = (bytes + PAGE - 1) / PAGE * PAGE;
  bool is_shared = process.sharing == MAPPED_TWICE || (process.sharing == SHARED && below(2));
  int flags = (is_shared ? MAP_SHARED : MAP_PRIVATE) | MAP_ANONYMOUS | MAP_FIXED;
  char *pages = reserve(page_bytes);
  if (page_bytes && mmap(pages, (size_t)page_bytes, PROT_READ | PROT_WRITE, flags, -1, 0) != pages)
    abort();
  memset(pages, SLACK, (size_t)page_bytes);
  long room = (page_bytes - bytes) / size, offsets[] = {0, room, room, below(room + 1)};
  void *start = adopt(kind, pages + offsets[below(4)] * size, count);
  arrays[array_count - 1].pages = pages;
  arrays[array_count - 1].page_bytes = page_bytes;
  return start;
}

void *again(void *start, int is_second) {
  struct array *array = arrays;
  while (array < arrays + array_count && array->start != start)
    array++;
  if (!is_second || process.sharing != MAPPED_TWICE || array == arrays + array_count ||
      !array->page_bytes)
    return start;
  array->second = reserve(array->page_bytes);
  if (mremap(array->pages, 0, (size_t)array->page_bytes, MREMAP_MAYMOVE | MREMAP_FIXED,
             array->second) == MAP_FAILED)
    map_twice_through_file(array->pages, array->second, (size_t)array->page_bytes);
  return array->second + (array->start - array->pages);
}

static char *first_address(const char *address) {
  for (const struct array *array = arrays; array < arrays + array_count; array++)
    if (array->second && (uintptr_t)address - (uintptr_t)array->second < (size_t)array->page_bytes)
      return array->pages + (address - array->second);
  return (char *)address;
}

void move(void *to, const void *from, size_t size) {
  memmove(first_address(to), first_address(from), size);
}

void forget(const void *start) {
  for (int i = 0; i < array_count; i++)
    if (arrays[i].start == start)
      arrays[i].kind = 0;
}

int *indices(long count, long limit) {
  int *table = array(BITS32, count);
  for (long i = 0; i < count; i++)
    table[i] = (int)below(limit);
  return table;
}

int *permutation(long count) {
  int *table = array(BITS32, count);
  for (int i = 0; i < count; i++) {
    long other = below(i + 1);
    table[i] = table[other];
    table[other] = i;
  }
  return table;
}

static void **pointers(long count) {
  void **table = (void **)array(BITS64, count);
  arrays[array_count - 1].kind = 0;
  return table;
}

void *rows(int kind, void *block, long count, long pitch, long length) {
  void **table = pointers(count);
  const int *shuffled = permutation(count);
  for (long i = 0; i < count; i++)
    if (row_order == 5 && count <= MOST_OWN_ROWS)
      table[i] = array(kind, length / (kind % REAL));
    else
      table[i] = (char *)block + pitch * (row_order == 6   ? count - 1 - i
                                          : row_order == 7 ? shuffled[i]
                                                           : i);
  return (void *)table;
}

void *planes(void *table, long count, long pitch) {
  void **outer = pointers(count);
  for (long i = 0; i < count; i++)
    outer[i] = (void *)((void **)table + i * pitch);
  return (void *)outer;
}

void remember(int value) {
  remembered = mix(remembered, (uint64_t)value);
}

void complain(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  for (int i = 0; i < 2; i++)
    remember(va_arg(arguments, int));
  va_end(arguments);
}

// All NaNs are alike.
static uint64_t digest_real(int kind, const char *element) {
  long double wide = kind == REAL128 ? *(const long double *)element : 0;
  double value = kind == REAL16   ? (double)*(const _Float16 *)element
                 : kind == REAL32 ? (double)*(const float *)element
                 : kind == REAL64 ? *(const double *)element
                                  : (double)wide;
  uint64_t bits, low = 0;
  memcpy(&bits, &value, sizeof bits);
  if (kind == REAL128)
    memcpy(&low, element, sizeof low);
  return isnan(value) ? 1 : bits ^ low << 1;
}

static uint64_t digest_bytes(uint64_t hash, const char *at, const char *end) {
  for (uint64_t word; end - at >= 8; at += 8)
    hash = mix(hash, (memcpy(&word, at, sizeof word), word));
  for (; at < end; at++)
    hash = mix(hash, (uint8_t)*at);
  return hash;
}

// With the rest of its pages, which nothing may write.
static uint64_t digest(const struct array *array) {
  const char *end = array->start + array->count * (array->kind % REAL);
  uint64_t hash = 0;
  if (array->kind < REAL)
    hash = digest_bytes(hash, array->start, end);
  else
    for (const char *at = array->start; at < end; at += array->kind % REAL)
      hash = mix(hash, digest_real(array->kind, at));
  if (!array->pages)
    return hash;
  return digest_bytes(digest_bytes(hash, array->pages, array->start), end,
                      array->pages + array->page_bytes);
}

void note(const char *name, unsigned long value) {
  if (!process.jump)
    printf("trial %d, %s: %016lx\n", trial, name, value);
}

// It leaves errno and the floating-point state as they are, since a region may call it.
void observe(void) {
  if (process.jump)
    return;
  int error = errno;
  fenv_t modes;
  fegetenv(&modes);
  fesetenv(FE_DFL_ENV);
  for (int i = 0; i < array_count; i++) {
    char name[32];
    snprintf(name, sizeof name, "array %d", i);
    if (arrays[i].kind)
      note(name, digest(&arrays[i]));
  }
  note("side effects", remembered);
  fesetenv(&modes);
  errno = error;
}

void finish(void) {
  observe();
  for (; array_count > 0; array_count--) {
    const struct array *last = &arrays[array_count - 1];
    release(last->pages, last->page_bytes);
    release(last->second, last->page_bytes);
  }
}
