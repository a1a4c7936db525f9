// The report's list of the loops that the compiler has refused, whether or not they ran.
#ifndef STENCIL_RT_REPORT_REFUSED_H
#define STENCIL_RT_REPORT_REFUSED_H

#include <stdbool.h>
#include <stdio.h>

// As lines of text, or as the items of an array.
void refused_write(FILE *out, bool as_json);

#endif
