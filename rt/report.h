// STENCIL_REPORT: where each nest ran, written at exit.
#ifndef STENCIL_RT_REPORT_H
#define STENCIL_RT_REPORT_H

#include "rt/abi.h"

#include <stdbool.h>

// Arranges for the report. Ends the program if its file cannot be written.
void report_start(void);

int64_t report_nanoseconds(void);
// A clock that stands still while this thread runs queued launches, whose time is their own.
int64_t report_own_nanoseconds(void);

// Counts a launch, and returns its row, or null if there is no memory. `reason` may be empty.
struct report_row *report_launch(const struct stencil_nest *nest, const char *device,
                                 int64_t points, const char *reason);
void report_add_time(struct report_row *row, int64_t nanoseconds);
// The time of a launch that was queued, and whether it ran in tiles together with others.
void report_add_drained(struct report_row *row, int64_t nanoseconds, bool tiled);
void report_transfer(int64_t to_device, int64_t to_host);

// In the child of a fork, which reports only its own launches, and nothing if it makes none.
void report_forget(void);

#endif
