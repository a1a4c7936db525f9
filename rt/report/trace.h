// STENCIL_TRACE: a timeline of each host thread and each GPU, written at exit.
#ifndef STENCIL_RT_REPORT_TRACE_H
#define STENCIL_RT_REPORT_TRACE_H

#include "rt/report/report.h"

#include <stdio.h>

// Those of a GPU are the values of enum report_command.
enum trace_kind {
  TRACE_LAUNCH = REPORT_DOWNLOAD + 1,
  TRACE_DRAIN,
  TRACE_WAIT,
  TRACE_ORIGINAL_BEGINS,
  TRACE_ORIGINAL_ENDS
};

extern struct trace {
  struct event *events; // only the pages that are used take memory
  _Atomic int64_t count;
  // Perfetto reads times as doubles, and drops events that then seem to overlap. Those since boot
  // are too large.
  int64_t origin;
} trace;

void trace_start(void);

// As `report_clock`, or zero if there is to be no trace.
static inline int64_t trace_clock(void) {
  return trace.events ? report_clock() : 0;
}

// These do nothing unless there is to be a trace. Times are those of `report_clock`. `row` may be
// null.
void trace_add(int kind, const struct report_row *row, int64_t start, int64_t nanoseconds);
void trace_until_now(enum trace_kind kind, const struct report_row *row, int64_t start);

void trace_write(FILE *out);

// In the child of a fork.
void trace_forget(void);

#endif
