// What the drivers share: opening a vendor's library, calling it, and wording errors.
#ifndef STENCIL_RT_DRIVER_LIBRARY_H
#define STENCIL_RT_DRIVER_LIBRARY_H

#include "rt/driver/driver.h"

// A driver lists its functions once, as F(result, name, parameters...), and expands the list with
// these to get a struct of pointers and the names that fill it.
#define LIBRARY_POINTER(result, name, ...) result (*name)(__VA_ARGS__);
#define LIBRARY_NAME(result, name, ...) #name "\0"

// In a list of names each is followed by a zero, and an empty name ends the list.
struct library {
  const char *files; // in order of preference
  const char *names;
  void *functions;                    // one pointer for each of `names`
  const char *(*explain)(int status); // may give null
  void *handle;                       // set once all of the functions are found
};

// Fills in the library's functions, unless that is done.
bool library_open(struct library *library, struct driver_error *error);

// Calls one of `functions`, and returns whether its status is zero. If not, it words the error.
#define LIBRARY_CALL(library, error, function, ...)                                                \
  library_check((function)(__VA_ARGS__), (void *)&(function), library, error)
// The same for a call that is made already. `slot` is the function's place in `functions`.
bool library_check(int status, const void *slot, const struct library *library,
                   struct driver_error *error);

enum { DRIVER_MAX_ARGUMENTS = STENCIL_MAX_ARGUMENTS };

// Checks the launch against the limits common to all devices, and points at each 8-byte argument.
bool driver_prepare_launch(const struct driver_launch *launch,
                           void *arguments[DRIVER_MAX_ARGUMENTS], struct driver_error *error);

// Writes the message and returns false.
__attribute__((format(printf, 2, 3))) bool driver_fail(struct driver_error *error,
                                                       const char *format, ...);
// The same for a call into the library. `meaning` describes its status, or is null.
bool driver_call_failed(struct driver_error *error, const char *call, int status,
                        const char *meaning);
// Adds the most telling line of a compiler's log, if it has one, to the message.
void driver_quote_log(struct driver_error *error, const char *log);
// Whether `index` is that of one of `count` devices. `what` is singular: "CUDA device".
bool driver_check_index(int index, int count, const char *what, struct driver_error *error);
// `calloc`, with a message if it fails.
void *driver_calloc(size_t size, struct driver_error *error);
bool driver_fail_for_memory(struct driver_error *error);

#endif
