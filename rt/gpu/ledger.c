// Nobody knows how long a time loop will go on, so the choice is that of renting skis or buying
// them: stay on the CPU until a GPU would have saved what it costs to start. By the model's own
// figures, that takes at most twice as long as the better choice with hindsight.
//
// The rates are round figures, and lean towards the CPU, whose caches and time tiles they credit.
// They decide when a GPU is tried. Once the work is there, stays.c enters measured times.
#include "rt/gpu/ledger.h"

// For each nanosecond.
static const double thread_work = 20, thread_bytes = 30, most_cpu_bytes = 300;
static const double unit_work = 60, unit_bytes = 12, point_work = 0.25, link_bytes = 10;

// Few of a loop's instructions are arithmetic, so doubles may be this much slower at no cost.
static const double hidden_double_ratio = 16;

static const double work_to_wake_a_thread = 1 << 16;
static const double launch_time = 5e3, round_trip_time = 15e3;
// A move must also repay compiling the kernels. A lead of this size is enough to stay.
static const double least_saving = 20e6;

enum { MOST_RETREATS = 20 };

static double larger(double a, double b) {
  return a > b ? a : b;
}

static double smaller(double a, double b) {
  return a < b ? a : b;
}

double ledger_cost_on_cpu(const struct demand *demand, int threads) {
  double busy =
      larger(1, smaller(smaller(threads, demand->points), demand->work / work_to_wake_a_thread));
  return larger(demand->work / (busy * thread_work),
                demand->bytes / smaller(busy * thread_bytes, most_cpu_bytes));
}

double ledger_cost_on_gpu(const struct demand *demand, int units, int double_ratio) {
  double slowdown = demand->has_doubles ? larger(1, double_ratio / hidden_double_ratio) : 1;
  double rate = smaller(units * unit_work / slowdown, larger(demand->points, 1) * point_work);
  return launch_time + (demand->has_results ? round_trip_time : 0) +
         larger(demand->work / rate, demand->bytes / (units * unit_bytes));
}

double ledger_cost_of_transfer(double bytes) {
  return bytes > 0 ? round_trip_time + bytes / link_bytes : 0;
}

bool ledger_enter(struct ledger *ledger, double gain, double bytes, double start_up) {
  // There and back, with a margin.
  ledger->stake = larger(ledger->stake, 3 * ledger_cost_of_transfer(bytes) + least_saving / 20);
  ledger->balance += gain;
  // Each retreat shows that the model flatters this chain, and doubles the proof that it needs.
  bool changes = ledger->on_gpu ? ledger->balance < -ledger->stake
                                : ledger->balance >= start_up + ledger->penalty +
                                                         least_saving * (1 << ledger->retreats);
  if (changes) {
    ledger->retreats += ledger->on_gpu && ledger->retreats < MOST_RETREATS;
    ledger->on_gpu = !ledger->on_gpu;
    ledger->balance = ledger->on_gpu ? ledger->stake : 0;
  }
  // So that neither a long gain nor a long loss hides a change for long.
  ledger->balance = ledger->on_gpu
                        ? smaller(ledger->balance, ledger->stake + ledger->lead + least_saving)
                        : larger(ledger->balance, -ledger->stake);
  return ledger->on_gpu;
}

void ledger_restart(struct ledger *ledger) {
  if (!ledger->on_gpu)
    *ledger = (struct ledger){.balance = larger(ledger->balance, 0),
                              .penalty = ledger->penalty,
                              .retreats = ledger->retreats};
}
