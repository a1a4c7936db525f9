// What the data directives do, as rt/abi/directives.h describes it.
#ifndef STENCIL_RT_API_DIRECTIVES_H
#define STENCIL_RT_API_DIRECTIVES_H

#include "rt/abi/directives.h"
#include "rt/abi/parts.h"
#include "rt/data/section.h"

PART(directives)
void directives_open(struct stencil_token *token, enum stencil_directive directive,
                     void (*left)(void *token), struct sections sections);
// `left` must call this. It is null if a longjmp may go unnoticed.
PART(directives) void directives_jump(struct stencil_token *token);
PART(directives) void directives_close(struct stencil_token *token);
PART(directives) void directives_alone(enum stencil_directive directive, struct sections sections);

#endif
