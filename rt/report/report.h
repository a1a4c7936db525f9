// STENCIL_REPORT: where each nest ran, written at exit.
#ifndef STENCIL_RT_REPORT_REPORT_H
#define STENCIL_RT_REPORT_REPORT_H

#include "rt/site/launch.h"

// Starts the report and the trace. Ends the program if a file cannot be written.
void report_start(void);
void report_write(void);

// Before this runtime is unloaded: the next one will go on with them.
void report_bequeath(void);

int64_t report_nanoseconds(void);
// A clock that stands still while this thread runs queued launches, whose time is their own.
int64_t report_own_nanoseconds(void);

// Counts a launch, and returns its row, or null if there is no memory. `reason` may be empty.
struct report_row *report_launch(const struct stencil_nest *nest, const char *device,
                                 int64_t points, const char *reason);
// The row of a nest's last launch, if that was on this device; or null. It takes no lock.
struct report_row *report_last_row(const struct stencil_nest *nest, const char *device);
void report_count(struct report_row *row, int64_t points);
// Whether its launches are so many and so brief that counting more would slow them. If so, the row
// says that it is partial.
bool report_has_enough(struct report_row *row);
void report_add_time(struct report_row *row, int64_t nanoseconds);
// The time of a launch that was queued, and whether it ran in tiles together with others.
void report_add_drained(struct report_row *row, int64_t nanoseconds, bool tiled);
// Adds a launch's traffic and checks to its row, and says why `auto` chose the device, if it did.
void report_add_details(struct report_row *row, const struct launch *launch);

// The row that this thread's transfers, and the kernels that it loads, are charged to. May be null.
extern __thread struct report_row *report_account;
// Makes it that of a launch that is about to be tried.
void report_charge(const struct stencil_nest *nest, const char *device);

// The time, or zero if there is to be no report.
int64_t report_clock(void);
// Takes the time since such a reading off this thread's own clock, and returns it.
int64_t report_set_aside(int64_t started);
// The same for a wait for a GPU.
void report_wait(int64_t started);

enum report_command { REPORT_KERNEL, REPORT_DEVICE_COPY, REPORT_UPLOAD, REPORT_DOWNLOAD };
// The time that a GPU took for a command. `start` is an estimate, by `report_clock`.
void report_add_command(struct report_row *row, enum report_command kind, int64_t start,
                        int64_t nanoseconds);
void report_transfer(int64_t to_device, int64_t to_host);

// In the child of a fork, which reports only its own launches, and nothing if it makes none.
void report_forget(void);

#endif
