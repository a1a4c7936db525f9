// What the drivers' test programs and stand-in libraries share.
#ifndef STENCIL_TESTS_HARNESS_H
#define STENCIL_TESTS_HARNESS_H

#include "rt/driver/driver.h"

#include <assert.h>

// A ".spv" file; for "sm_*" that name; for "gfx*" the header of a code object. Free its bytes.
struct stencil_image make_image(const char *name);
// What such a header names, or "other".
const char *chip_of_code(const void *code);

// Gives the process signal handlers and floating-point modes of its own, and asserts that they,
// the state of `rand` and the stand-in's state are as they were.
void set_up_process(void);
void check_process(void);

// A stand-in starts each function with this. It prints the call, disturbs the floating-point modes
// and returns true if this is call number $FAIL_CALL. Any call but a wait might start a thread, so
// signals must be blocked.
__attribute__((format(printf, 1, 2))) bool call_fails(const char *format, ...);
// Does what a vendor's library may do as it starts. `check` joins `check_process`.
void start_stand_in(void (*check)(void));

// The value of a variable of the environment.
long number_in(const char *name, long otherwise);

// Stands for the report, which is asked for if $TIMED is set: the time of each enum report_command.
extern int64_t reported_nanoseconds[];

#endif
