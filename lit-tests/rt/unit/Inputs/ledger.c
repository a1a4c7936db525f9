#include "rt/gpu/ledger.h"
#include "harness.h"

enum { THREADS = 16, UNITS = 132, NEVER = 100000 };
static const double start_up = 300e6;

static struct demand sweep(double points) {
  return (struct demand){.work = 20 * points, .points = points, .bytes = 8 * points};
}

static double gain_of(struct demand demand) {
  return ledger_cost_on_cpu(&demand, THREADS) - ledger_cost_on_gpu(&demand, UNITS, 0);
}

TEST(a_gpu_gains_only_on_much_parallel_work) {
  assert_true(gain_of(sweep(64 * 64)) < 0);
  assert_true(gain_of(sweep(4096 * 4096)) > 0);
  assert_true(gain_of((struct demand){.work = 1e9, .points = 100}) < 0);
  struct demand reduction = sweep(400 * 400);
  assert_true(gain_of(reduction) > 0);
  reduction.has_results = true;
  assert_true(gain_of(reduction) < 0);
}

TEST(a_card_with_slow_doubles_loses_only_on_arithmetic_with_them) {
  struct demand light = sweep(1e7), heavy = {.work = 1e10, .points = 1e7, .bytes = 8e7};
  double floats = ledger_cost_on_gpu(&heavy, UNITS, 64);
  assert_true(floats == ledger_cost_on_gpu(&heavy, UNITS, 2));
  light.work = 5e7;
  light.has_doubles = heavy.has_doubles = true;
  assert_true(ledger_cost_on_gpu(&heavy, UNITS, 2) == floats);
  assert_true(ledger_cost_on_gpu(&heavy, UNITS, 64) > 3 * floats);
  assert_true(ledger_cost_on_gpu(&light, UNITS, 64) == ledger_cost_on_gpu(&light, UNITS, 2));
}

TEST(one_light_sweep_does_not_repay_its_transfers_and_a_heavy_one_does) {
  struct demand demand = sweep(1e8);
  assert_true(gain_of(demand) < ledger_cost_of_transfer(demand.bytes));
  demand.work *= 100;
  assert_true(ledger_enter(&(struct ledger){0},
                           gain_of(demand) - ledger_cost_of_transfer(demand.bytes), demand.bytes,
                           start_up));
}

// How many launches with this gain it takes until the chain changes its device.
static int launches_to_change(struct ledger *ledger, double gain, double bytes, double to_open) {
  bool was_on_gpu = ledger->on_gpu;
  int launches = 1;
  while (launches < NEVER && ledger_enter(ledger, gain, bytes, to_open) == was_on_gpu)
    launches++;
  return launches;
}

TEST(a_time_loop_takes_about_twice_the_best_time_at_worst) {
  while (next_trial(500)) {
    struct demand demand = sweep((double)between(1, 1000) * 1e5);
    double cpu = ledger_cost_on_cpu(&demand, THREADS), gpu = ledger_cost_on_gpu(&demand, UNITS, 0);
    double moving = ledger_cost_of_transfer(demand.bytes), taken = 0;
    struct ledger ledger = {0};
    for (int step = 1; step <= 3000; step++) {
      bool was_on_gpu = ledger.on_gpu;
      bool on_gpu =
          ledger_enter(&ledger, cpu - gpu - (step == 1 ? moving : 0), demand.bytes, start_up);
      CHECK(on_gpu || !was_on_gpu);
      taken += !on_gpu ? cpu : was_on_gpu ? gpu : gpu + moving + start_up;
      CHECK(taken <= 2.1 * step * cpu && taken <= 2.1 * (start_up + moving + step * gpu));
    }
  }
}

TEST(a_long_loss_or_gain_does_not_hide_a_change) {
  struct ledger fresh = {0}, ledger = {0};
  int at_first = launches_to_change(&fresh, 1e6, 1e6, start_up);
  assert_int_equal(launches_to_change(&ledger, -1e6, 1e6, start_up), NEVER);
  assert_in_range(launches_to_change(&ledger, 1e6, 1e6, start_up), at_first, at_first + 2);
  assert_int_equal(launches_to_change(&ledger, 1e6, 1e6, 0), NEVER);
  assert_in_range(launches_to_change(&ledger, -1e6, 1e6, 0), 2, 30);
}

TEST(the_transfers_that_follow_a_move_do_not_undo_it) {
  struct ledger ledger = {0};
  assert_true(ledger_enter(&ledger, 2 * start_up, 1e10, start_up));
  assert_true(ledger_enter(&ledger, -2 * ledger_cost_of_transfer(1e10), 1e10, 0));
}

TEST(each_retreat_doubles_the_saving_that_a_move_needs) {
  struct ledger ledger = {0};
  for (int retreats = 0; retreats < 8; retreats++) {
    assert_int_equal(launches_to_change(&ledger, 1e6, 0, 0), 20 << retreats);
    assert_true(launches_to_change(&ledger, -1e6, 0, 0) < NEVER);
  }
}

TEST(a_new_run_forgives_the_debt_and_keeps_the_savings) {
  struct ledger ledger = {.balance = -5};
  ledger_restart(&ledger);
  assert_true(ledger.balance == 0);
  ledger.balance = 5;
  ledger_restart(&ledger);
  assert_true(ledger.balance == 5);
}
