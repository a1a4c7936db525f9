// Each call of compiled code is a request to one function, so that the libraries of a process can
// share a runtime although each has a copy. One copy is the *leader*, and
// serves all of them, its *followers*. Only the variables that compiled code tests exist in each,
// and are kept in step.
#ifndef STENCIL_RT_API_REQUEST_H
#define STENCIL_RT_API_REQUEST_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

union argument {
  int64_t number;
  void *pointer;
  const void *constant;
  void (*function)(void *);
};

enum service {
  // Only a region asks for these, and it will release before it ends.
  LAUNCH,
  TOUCH,
  CALL,
  LIBRARY,
  STRING,
  BOUND,
  STORE,
  COPY,
  LAST_IN_REGION = COPY,

  RELEASE,
  JUMP,
  SKIP,
  FINISH,
  REWIND,
  RESULT,
  BEGIN,
  END,
  OPEN,
  CLOSE,
  DIRECTIVE,
  LEAVE
};

struct follower {
  struct follower *next;
  struct leader *_Atomic leader; // null until it has found one, and once that is unloaded
  atomic_int entering;           // threads that have read that, and are not yet its visitors
  void (*update)(int64_t may_disable, int64_t pending);
};

struct request {
  enum service service;
  const union argument *arguments;
  struct follower *from; // or null, if it is the leader's own
  const char **cause;    // the variable of rt/abi/nest.h, for the leader to read and clear
  int64_t answer;
  bool holds; // the thread's signals stay held, so its next request must go to the same leader
};

struct leader {
  void (*serve)(struct request *request);
  bool is_permanent;   // it is in the program, not in a library
  atomic_int visitors; // or else these threads of its followers keep it from being unloaded
};

#endif
