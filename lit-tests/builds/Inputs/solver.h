/* A heat solver in C89, which is also C++. */
#ifndef SOLVER_H
#define SOLVER_H

struct plate {
  int rows, columns;
  double rate, *now, *next;
};

#ifdef __cplusplus
extern "C"
#endif
__attribute__((visibility("default"))) double solve(struct plate *plate, int steps);

#endif
