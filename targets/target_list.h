// The GPU targets that a build is for.
#ifndef STENCIL_TARGETS_TARGET_LIST_H
#define STENCIL_TARGETS_TARGET_LIST_H

#include "targets/gpu/gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { GPU_MAX_TARGETS = 32 };

struct gpu_target_list {
  unsigned count;
  struct gpu_target items[GPU_MAX_TARGETS];
};

// Reads the value of the `targets` flag; null gives the default list.
bool target_list_parse(const char *text, struct gpu_target_list *list, char error[REASON_SIZE]);

#ifdef __cplusplus
}
#endif

#endif
