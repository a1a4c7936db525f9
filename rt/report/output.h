// What the report and the trace share: their files, and JSON.
#ifndef STENCIL_RT_REPORT_OUTPUT_H
#define STENCIL_RT_REPORT_OUTPUT_H

#include <stdint.h>
#include <stdio.h>

// In a name, %p is the process and %r its MPI rank. A relative one starts from the directory that
// was current at this call. Ends the program if the file cannot be written.
void output_check(const char *variable, const char *name);
// Replaces the file, or adds to a stream such as /dev/stdout, or prints why not. `what` is "report"
// or "trace".
void output_write(const char *what, const char *name, void (*write)(FILE *out));

// `"name": "string"`, or null.
void output_string(FILE *out, const char *name, const char *string);

// Returns `text`, which is `number` divided by 10 to the power `places`, or zero if that is less.
const char *output_decimal(char text[32], int64_t number, int places);

#endif
