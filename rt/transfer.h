// Moves a launch's arrays to a GPU and its writes back.
#ifndef STENCIL_RT_TRANSFER_H
#define STENCIL_RT_TRANSFER_H

#include "rt/device.h"
#include "rt/launch.h"

// A range of host addresses.
struct stretch {
  int64_t low, high;
  void *buffer; // of a window: its copy on the device
  char *before; // of a written range: what was uploaded, if the writes are not known exactly
  char *after;  // of a written range: what was downloaded
};

struct range_list {
  struct stretch *items;
  int count;
};

struct transfer {
  struct launch *launch;
  struct device *device;
  // Arrays whose hulls meet share a window, so that a kernel sees them alias as the host would.
  struct range_list windows, written;
  struct stretch *arrays; // the hull of each
};

// Allocates the windows and uploads what the kernel may read. Starts from a zeroed transfer with
// the first two members set. As below, a failure leaves its reason in the launch.
bool transfer_upload(struct transfer *transfer);
const struct stretch *transfer_window(const struct transfer *transfer, int array);

// Fetches the writes. Nothing reaches the user's memory before transfer_commit.
bool transfer_download(struct transfer *transfer);
void transfer_commit(const struct transfer *transfer);

void transfer_release(struct transfer *transfer);

#endif
