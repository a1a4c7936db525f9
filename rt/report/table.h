// What the report has gathered, for those who write it out.
#ifndef STENCIL_RT_REPORT_TABLE_H
#define STENCIL_RT_REPORT_TABLE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct gpu_totals {
  _Atomic int64_t kernel_nanoseconds, transfer_nanoseconds, bytes_to_device, bytes_to_host;
};

// The strings are copies: the nest's library may be unloaded before the report is written.
struct report_row {
  struct report_row *next;
  char *file, *function, *device, *reason;
  int64_t line;
  _Atomic int64_t launches, points;
  _Atomic int64_t tiled;         // launches
  _Atomic int64_t reason_points; // one more than those of the largest launch that had a reason
  _Atomic uint64_t nanoseconds;  // wraps while a fallback has added its start but not its end
  _Atomic int64_t check_nanoseconds, bytes;
  const char *_Atomic choice;
  char old_choice[80]; // made by a runtime that has been unloaded
  struct gpu_totals gpu;
  struct {
    int64_t launches, votes;
    uintptr_t key;
    char text[400];
    bool is_large;         // so that tiles would help
  } untiled;               // under the shared lock
  _Atomic bool is_partial; // later launches have gone uncounted
  bool is_written;         // to the table
};

extern struct record {
  struct report_row *rows; // by their first launch
  struct gpu_totals totals;
} record;

// These need the shared lock.
void table_write_text(FILE *out);
void table_write_json(FILE *out);

#endif
