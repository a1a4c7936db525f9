// The model behind `auto`, as pure functions. Times are in nanoseconds.
#ifndef STENCIL_RT_GPU_LEDGER_H
#define STENCIL_RT_GPU_LEDGER_H

#include <stdbool.h>

// What a launch asks of a device.
struct demand {
  double work;      // in instructions of the original loop
  double points;    // that can run at once
  double bytes;     // read plus written
  bool has_results; // for which the host must wait
  bool has_doubles;
};

double ledger_cost_on_cpu(const struct demand *demand, int threads);
// With its data already there. For the other two see struct driver_traits.
double ledger_cost_on_gpu(const struct demand *demand, int units, int double_ratio);
double ledger_cost_of_transfer(double bytes);

// The account of one chain of launches, over all its runs. It starts as zeros, on the CPU.
struct ledger {
  double balance; // what the GPU has saved, or would have, since the last change of device
  double stake;   // the debt that is allowed: transfers come before what they gain
  double lead;    // how much more it may save up: the host pays late for what it has run ahead
  double penalty; // what a move must save besides, since the clock ended the last stay
  int retreats;   // from the GPU
  bool on_gpu;
};

// Enters a launch that saves `gain` on a GPU, where the chain then holds `bytes`. Returns whether
// the chain belongs there. `start_up` is what remains to be paid for opening the device.
bool ledger_enter(struct ledger *ledger, double gain, double bytes, double start_up);

// Begins another run of the chain.
void ledger_restart(struct ledger *ledger);

#endif
