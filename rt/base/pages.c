#include "rt/base/pages.h"

#include "rt/base/arch.h"

#include <errno.h>

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

// rt_sigprocmask copies the new mask in before it looks at the operation. With an invalid
// operation it changes nothing, and its error tells whether the copy faulted.
static bool ask_kernel(uint64_t page) {
  enum { INVALID_OPERATION = -1, MASK_BYTES = 8 };
  int saved = errno;
  syscall(SYS_rt_sigprocmask, INVALID_OPERATION, page * PAGE_BYTES, NULL, (long)MASK_BYTES);
  bool readable = errno != EFAULT;
  errno = saved;
  return readable;
}

static bool page_readable(struct page_cache *cache, uint64_t page) {
  if (page == 0)
    return false;
  if (!cache)
    return ask_kernel(page);
  uint64_t *entry = &cache->pages[page % PAGE_CACHE_SIZE];
  if (*entry != page && ask_kernel(page))
    *entry = page;
  return *entry == page;
}

bool pages_readable(struct page_cache *cache, int64_t address, int64_t size) {
  uint64_t page = (uint64_t)address / PAGE_BYTES;
  uint64_t last = ((uint64_t)address + (uint64_t)size - 1) / PAGE_BYTES;
  for (; page_readable(cache, page); page++)
    if (page == last)
      return true;
  return false;
}

void pages_copy(char *to, int64_t address, int64_t size) {
  long self = getpid();
  bool page_by_page = false;
  for (int64_t done = 0, length; done < size; done += length) {
    int64_t in_page = PAGE_BYTES - ((address + done) & (PAGE_BYTES - 1));
    length = page_by_page && in_page < size - done ? in_page : size - done;
    struct iovec here = {to + done, (size_t)length};
    struct iovec there = {(void *)(uintptr_t)(address + done), (size_t)length};
    int64_t copied = syscall(SYS_process_vm_readv, self, &here, 1L, &there, 1L, 0L);
    if (copied > 0) {
      length = copied;
    } else if (!page_by_page) {
      page_by_page = true;
      length = 0;
    } else if (pages_readable(NULL, address + done, 1)) { // a sandbox, or a device's memory
      arch_move_unseen(here.iov_base, there.iov_base, length);
    }
  }
}
