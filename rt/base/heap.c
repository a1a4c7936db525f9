#include "rt/base/heap.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void handle_fork(void) {
  pthread_atfork(NULL, NULL, heap_forget);
}

// A thread may hold it across another's fork before the runtime has started.
void heap_lock(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, handle_fork);
  pthread_mutex_lock(&lock);
}

void heap_unlock(void) {
  pthread_mutex_unlock(&lock);
}

void heap_forget(void) {
  pthread_mutex_init(&lock, NULL);
}

void *heap_calloc(size_t count, size_t size) {
  heap_lock();
  void *memory = calloc(count, size);
  heap_unlock();
  return memory;
}

void *heap_realloc(void *memory, size_t size) {
  heap_lock();
  void *moved = realloc(memory, size);
  heap_unlock();
  return moved;
}

void heap_free(void *memory) {
  if (!memory)
    return;
  heap_lock();
  free(memory);
  heap_unlock();
}

// The block's own address stands just before the memory.
void *heap_aligned(size_t alignment, size_t size) {
  void *block = heap_realloc(NULL, size + alignment + sizeof block);
  if (!block)
    return NULL;
  void **memory = (void **)(((uintptr_t)block + sizeof block + alignment - 1) & -alignment);
  memory[-1] = block;
  return (void *)memory;
}

void heap_free_aligned(void *memory) {
  if (memory)
    heap_free(((void **)memory)[-1]);
}
