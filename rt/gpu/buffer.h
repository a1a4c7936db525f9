// A buffer is a GPU's copy of a range of host addresses. It belongs to one host thread.
//
// A thread's buffers on one device do not overlap, so a kernel sees its arrays alias as the host
// would. A byte that is newer in one buffer is valid in no other. Whoever changes a buffer holds
// signals back.
#ifndef STENCIL_RT_GPU_BUFFER_H
#define STENCIL_RT_GPU_BUFFER_H

#include "rt/access/pattern.h"
#include "rt/gpu/device.h"

// Spares a launch from listing a pattern again: apart from `doubts`, the pattern's bytes are as the
// last launch that used it left them.
struct buffer_fact {
  struct buffer_fact *next;
  struct pattern pattern;
  bool writes;
  struct ranges doubts;
};

struct buffer {
  struct buffer *next;
  struct device *device;
  void *memory;
  int64_t low, high; // the addresses that it holds
  int64_t base, end; // those that its memory has room for
  int growths;
  struct report_row *writer; // its downloads are charged to the last nest that wrote to it

  struct ranges valid;    // the device has the current values
  struct ranges newer;    // of those, the ones that it has written, or may have
  struct ranges mirrored; // of the valid ones, those that `mirror` has as the host last did
  char *mirror;           // null, or laid out as `memory`

  struct buffer_fact *facts;
  int fact_count;
  int64_t misses[2]; // small reads and writes of the host that needed work, since its last use
};

// This thread's, the last used first.
extern __thread struct buffer *buffers;

// Gives the device one buffer that holds these addresses, by growing and merging those that hold
// some. A failure changes nothing, and sets `is_full` if it was for want of the device's memory.
bool buffer_cover(struct device *device, struct range range, bool *is_full,
                  struct driver_error *error);
// Null if the device has none.
struct buffer *buffer_at(const struct device *device, int64_t address);
// Copies nothing back.
void buffer_free(struct buffer *buffer);
void buffer_free_memory(struct device *device, void *memory);

// Uploads bytes that are not valid. Unless this thread is sure to have `touched` them they may be
// unreadable, or another thread's.
bool buffer_send(struct buffer *buffer, const struct ranges *bytes, bool touched,
                 struct driver_error *error);
// Prepares for a kernel that may or may not write these valid bytes.
bool buffer_watch(struct buffer *buffer, const struct ranges *bytes, struct driver_error *error);
// Makes these bytes current on the host, or ends the program.
void buffer_fetch(struct buffer *buffer, const struct ranges *bytes);
// They are no longer valid, even if they are newer.
void buffer_drop(struct buffer *buffer, const struct ranges *bytes);

// Ends the program.
__attribute__((noreturn)) void buffer_fail(const struct buffer *buffer,
                                           const struct driver_error *error);

// Finds the fact, or adds one that is all doubt. Null if there is no memory.
struct buffer_fact *buffer_fact(struct buffer *buffer, const struct pattern *pattern, bool writes);
void buffer_forget_facts(struct buffer *buffer);

#endif
