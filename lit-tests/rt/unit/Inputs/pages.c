#include "rt/base/pages.h"

#include "harness.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool is_readable(const char *address, int64_t size) {
  return pages_readable(NULL, (int64_t)address, size);
}

TEST(every_byte_must_be_on_a_readable_page) {
  char *pages = map_pages(4), *guard = pages + PAGE_BYTES, *hole = pages + 3 * PAGE_BYTES;
  mprotect(pages, PAGE_BYTES, PROT_READ);
  mprotect(guard, PAGE_BYTES, PROT_NONE);
  munmap(hole, PAGE_BYTES);
  assert_true(is_readable(pages, PAGE_BYTES));
  assert_true(is_readable(guard - 1, 1));
  assert_false(is_readable(guard - 7, 8));
  assert_false(is_readable(guard + PAGE_BYTES - 1, 8));
  assert_true(is_readable(guard + PAGE_BYTES, 8));
  assert_false(is_readable(hole, 1));
}

TEST(null_and_wild_addresses_are_not_readable) {
  static const int64_t addresses[] = {0, 8, -4, -PAGE_BYTES, INT64_MAX, INT64_MIN, 1ll << 60};
  struct page_cache cache = {0};
  for (int i = 0; i < LENGTH(addresses); i++) {
    assert_false(pages_readable(NULL, addresses[i], 8));
    assert_false(pages_readable(&cache, addresses[i], 8));
  }
}

TEST(a_mapping_beyond_the_end_of_its_file_is_not_readable) {
  int file = memfd_create("short", 0);
  assert_int_equal(ftruncate(file, PAGE_BYTES), 0);
  char *pages = mmap(NULL, 2 * PAGE_BYTES, PROT_READ, MAP_SHARED, file, 0);
  assert_true(is_readable(pages, 8));
  assert_false(is_readable(pages + PAGE_BYTES, 8));
  close(file);
}

TEST(the_cache_never_confuses_two_pages) {
  enum { PAGES = 4 * PAGE_CACHE_SIZE };
  char *pages = map_pages(PAGES);
  for (int page = 0; page < PAGES; page += 3)
    mprotect(pages + page * PAGE_BYTES, PAGE_BYTES, PROT_NONE);
  struct page_cache cache = {0};
  while (next_trial(5000)) {
    int64_t page = between(0, PAGES - 1);
    CHECK(pages_readable(&cache, (int64_t)pages + page * PAGE_BYTES + 40, 8) == (page % 3 != 0));
  }
}

TEST(a_copy_takes_the_readable_pages_and_leaves_the_rest) {
  enum { PAGES = 5, BYTES = PAGES * PAGE_BYTES, UNTOUCHED = 0x5a };
  static char copy[BYTES + 1], contents[BYTES];
  char *pages = map_pages(PAGES);
  fill_randomly(contents, BYTES);
  memcpy(pages, contents, BYTES);
  while (next_trial(200)) {
    bool readable[PAGES];
    for (int page = 0; page < PAGES; page++) {
      readable[page] = !one_in(3);
      mprotect(pages + page * PAGE_BYTES, PAGE_BYTES, readable[page] ? PROT_READ : PROT_NONE);
    }
    int64_t first = between(0, BYTES - 1), size = between(1, BYTES - first);
    memset(copy, UNTOUCHED, sizeof copy);
    pages_copy(copy, (int64_t)pages + first, size);
    for (int64_t at = first; at < first + size; at++)
      CHECK(copy[at - first] == (readable[at / PAGE_BYTES] ? contents[at] : UNTOUCHED));
    CHECK(copy[size] == UNTOUCHED);
  }
}

TEST(asking_leaves_errno_and_the_signal_mask_alone) {
  char *page = memset(map_pages(1), 0xff, PAGE_BYTES);
  errno = EDOM;
  assert_true(is_readable(page, 8));
  assert_int_equal(errno, EDOM);
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  assert_false(sigismember(&blocked, SIGUSR1));
}
