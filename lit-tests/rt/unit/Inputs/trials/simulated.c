// Launches that take a given time on a clock of the test's own.
#include "../harness.h"

#include "rt/api/sync.h"
#include "rt/base/clock.h"
#include "rt/base/signals.h"
#include "rt/choice/trials.h"

enum { WORK = 100000 };

static int64_t now = 1;

int __wrap_clock_gettime(clockid_t which, struct timespec *time) {
  (void)which;
  *time = (struct timespec){now / SECOND, now % SECOND};
  return 0;
}

struct simulation {
  struct stencil_site variable;
  struct stencil_nest nest;
  struct stencil_loop no_loops[1];
};

static const struct stencil_nest *new_nest(int64_t leeway) {
  static struct simulation all[16];
  static int count;
  struct simulation *own = &all[count++];
  own->nest =
      (struct stencil_nest){.variable = &own->variable, .loops = own->no_loops, .leeway = leeway};
  return &own->nest;
}

// The percentage by which they last longer than on the quickest way throughout.
static int64_t excess(const struct stencil_nest *nest, int launches, int64_t work,
                      const int64_t nanoseconds[WAYS]) {
  int64_t started = now, least = nanoseconds[0];
  for (int way = 1; way < WAYS; way++)
    least = nanoseconds[way] < least ? nanoseconds[way] : least;
  sync_update();
  for (int launch = 0; launch < launches; launch++) {
    if (attempt.table)
      trials_start(nest, work);
    trials_enrol(nest, work, true);
    attempt.threads = 2;
    now += nanoseconds[attempt.way];
    if (attempt.timed)
      trials_stop();
  }
  signals_release();
  return 100 * (now - started) / (launches * least) - 100;
}

TEST(whichever_way_is_quickest_loses_little) {
  assert_in_range(excess(new_nest(0), 20000, WORK, (int64_t[]){2000, 3500, 40000}), 0, 4);
  assert_in_range(excess(new_nest(0), 20000, WORK, (int64_t[]){9000, 3000, 6000}), 0, 4);
  assert_in_range(excess(new_nest(0), 20000, WORK, (int64_t[]){90000, 90000, 6000}), 0, 4);
}

TEST(short_run_of_a_quick_kernel_is_left_alone) {
  assert_int_equal(excess(new_nest(0), 25, 1000L * WORK, (int64_t[]){3000000, 6000000, 9000000}),
                   0);
}

TEST(verdict_follows_a_change) {
  const struct stencil_nest *nest = new_nest(0);
  assert_in_range(excess(nest, 2000, WORK, (int64_t[]){12000, 12000, 6000}), 0, 25);
  assert_in_range(excess(nest, 200000, WORK, (int64_t[]){2000, 4000, 6000}), 0, 15);
}

TEST(each_size_has_its_own_verdict) {
  const struct stencil_nest *nest = new_nest(0);
  excess(nest, 20000, WORK, (int64_t[]){50000, 50000, 6000});
  assert_in_range(excess(nest, 2000, 16L * WORK, (int64_t[]){40000, 80000, 96000}), 0, 4);
  assert_in_range(excess(nest, 2000, WORK, (int64_t[]){50000, 50000, 6000}), 0, 25);
}

TEST(clock_chooses_nothing_where_the_bits_could_differ) {
  assert_int_equal(excess(new_nest(STENCIL_REORDERS), 9000, WORK, (int64_t[]){9000, 3000, 3000}),
                   200);
  assert_int_equal(
      excess(new_nest(STENCIL_APPROXIMATES), 9000, WORK, (int64_t[]){9000, 3000, 3000}), 200);
}
