// A *round* times the way in use, then a rival, and the first again if the rival looks better. A
// way that has lost waits for many times what its try has cost, so rounds get rarer and longer.
#include "rt/choice/trials.h"

#include "rt/base/arch.h"
#include "rt/base/clock.h"
#include "rt/base/settings.h"
#include "rt/base/signals.h"
#include "rt/base/threads.h"
#include "rt/cpu/pace.h"
#include "rt/site/site.h"

#include <stdlib.h>

enum {
  SLOTS = 512,
  PROBES = 4,
  PATIENCE = 32, // times the cost of a try
  MOST_DOUBLINGS = 7,
  FIRST_SPAN = 25 * MICROSECOND, // of a way's launches, after one that warms the caches
  LONG_LAUNCH = 2 * MILLISECOND, // needs no warming
  FIRST_ROUND = MILLISECOND,
  ASKING = 40,               // nanoseconds that any launch pays for reaching the runtime
  BRIEF_LAUNCH = 40 * ASKING // a longer one hides that
};

static const double margin = 1.03;
static const uint64_t never = UINT64_MAX;
// Of an original loop, in nanoseconds for one unit of work.
static const double quickest = 0.05, slowest = 0.4;

enum phase { OPENING, SETTLED, DEFENDING, CHALLENGING, CONFIRMING };

// For the launches of a site whose work has the same number of bits. Times to come count in work.
struct trial {
  const struct site *site;
  int bits, rounds;
  enum phase phase;
  enum way best, rival;
  bool chooses, is_warm, checks_cost, may_skip, may_retire;
  uint64_t total, due[WAYS];
  double rates[WAYS];
  struct span {
    double nanoseconds, check_nanoseconds, work;
  } span;
};

__thread struct attempt attempt;

// Its own, or else the one to take over.
static struct trial *slot_of(const struct site *site, int bits) {
  struct trial *first =
      attempt.table + (((uintptr_t)site + (uint64_t)bits) * 0x9e3779b97f4a7c15 >> 32) % SLOTS;
  struct trial *least = first;
  for (struct trial *at = first; at < first + PROBES; at++) {
    if (at->site == site && at->bits == bits)
      return at;
    least = at->total < least->total ? at : least;
  }
  return least;
}

static int bits_of(int64_t work) {
  return 64 - __builtin_clzll((uint64_t)work | 1);
}

static void free_table(void) {
  free(attempt.table);
  attempt = (struct attempt){0};
}

void trials_enrol(const struct stencil_nest *nest, int64_t work, bool chooses) {
  if (nest->leeway & (STENCIL_REORDERS | STENCIL_APPROXIMATES))
    return;
  if (!attempt.table) {
    signals_hold();
    if (!(attempt.table = calloc(SLOTS + PROBES, sizeof *attempt.table)))
      return;
    threads_call_at_end(free_table);
  }
  const struct site *site = site_find(nest);
  struct trial *trial = slot_of(site, bits_of(work));
  if (site && (trial->site != site || trial->bits != bits_of(work)))
    *trial = (struct trial){.site = site,
                            .bits = bits_of(work),
                            .chooses = chooses,
                            .is_warm = true,
                            .may_skip = nest->flags & STENCIL_MAY_SKIP,
                            .may_retire = !settings.report && !pace_is_open(nest),
                            .total = (uint64_t)work};
}

static void enter(struct trial *trial, enum phase phase) {
  trial->phase = phase;
  trial->is_warm = phase == DEFENDING;
  trial->span = (struct span){0};
}

static void settle(struct trial *trial) {
  trial->due[trial->best] = never;
  for (enum way way = 0; way < WAYS; way++)
    trial->rival = trial->due[way] <= trial->due[trial->rival] ? way : trial->rival;
  enter(trial, SETTLED);
}

static struct trial *find(const struct stencil_nest *nest, int64_t work) {
  const struct site *site = site_if_known(nest);
  struct trial *trial = site && attempt.table ? slot_of(site, bits_of(work)) : NULL;
  return trial && trial->site == site && trial->bits == bits_of(work) ? trial : NULL;
}

double trials_best_rate(const struct stencil_nest *nest, int64_t work) {
  const struct trial *trial = find(nest, work);
  double rate = trial ? trial->rates[trial->best] : 0;
  return rate && (rate < quickest || trial->rates[WAY_ORIGINAL] || !trial->chooses) ? rate
                                                                                    : quickest;
}

void trials_start(const struct stencil_nest *nest, int64_t work) {
  struct trial *trial = nest && !__stencil_runtime_pending ? find(nest, work) : NULL;
  attempt.way = WAY_KERNEL;
  attempt.why = NULL;
  attempt.timed = NULL;
  if (!trial)
    return;
  if (trial->phase == SETTLED && trial->total >= trial->due[trial->rival])
    enter(trial, DEFENDING);
  trial->total += (uint64_t)work;
  attempt.way = trial->phase == CHALLENGING ? trial->rival : trial->best;
  if (trial->phase != SETTLED)
    attempt = (struct attempt){.table = attempt.table,
                               .way = attempt.way,
                               .timed = trial,
                               .work = work,
                               .started = clock_now(),
                               .threads = 1};
  attempt.why = attempt.way == WAY_KERNEL       ? NULL
                : attempt.way == WAY_ONE_THREAD ? "one thread was quicker in a trial"
                : trial->best != WAY_ORIGINAL   ? "the original loop was timed in a trial"
                : trial->checks_cost
                    ? "the original loop won a trial, since the checks cost too much"
                    : "the original loop won a trial, since the kernel is no quicker";
}

// When to try a way whose try costs this much.
static uint64_t due_after(const struct trial *trial, double nanoseconds) {
  double work = (PATIENCE << trial->rounds) * nanoseconds / trial->rates[trial->best];
  return trial->total + (uint64_t)(work < 0 ? 0 : work < 1e18 ? work : 1e18);
}

// With the launch that warms the caches.
static double work_of_try(const struct trial *trial) {
  return trial->span.work + (trial->span.nanoseconds < LONG_LAUNCH ? (double)attempt.work : 0);
}

// The other ways have not run yet, so their cost is a guess.
static void open_rounds(struct trial *trial, double rate) {
  double alone =
      rate * (1 - trial->span.check_nanoseconds / trial->span.nanoseconds) * attempt.threads;
  double original = alone < quickest && !trial->may_skip ? quickest
                    : alone > slowest                    ? slowest
                                                         : alone;
  double work = work_of_try(trial);
  uint64_t first = due_after(trial, (FIRST_ROUND - trial->span.nanoseconds) / PATIENCE);
  trial->due[WAY_ONE_THREAD] =
      attempt.threads > 1 ? due_after(trial, (alone > rate ? alone - rate : rate) * work) : never;
  uint64_t due = due_after(trial, (original - rate) * work);
  trial->due[WAY_ORIGINAL] = due > first ? due : first;
  if (!trial->chooses)
    trial->due[WAY_ORIGINAL] = trial->due[WAY_ONE_THREAD] = never;
  settle(trial);
}

// If no way gains what asking costs, the site runs its original loop for this much work or less.
static void retire_if_brief(const struct trial *trial) {
  double work = (double)attempt.work, original = trial->rates[WAY_ORIGINAL] * work;
  if (trial->may_retire && trial->rounds && original && original < BRIEF_LAUNCH &&
      original < trial->rates[trial->best] * work + ASKING)
    site_ask_from(trial->site, attempt.work + 1);
}

static void end_round(struct trial *trial, bool rival_wins) {
  enum way loser = rival_wins ? trial->best : trial->rival;
  trial->best = rival_wins ? trial->rival : trial->best;
  trial->rounds = rival_wins ? 0 : trial->rounds + (trial->rounds < MOST_DOUBLINGS);
  double gap = trial->rates[loser] - trial->rates[trial->best] / margin;
  trial->due[loser] = due_after(trial, (gap > 0 ? gap : 0) * work_of_try(trial) + FIRST_SPAN);
  retire_if_brief(trial);
  settle(trial);
}

static void add_sample(struct trial *trial, int64_t nanoseconds) {
  bool counts = trial->is_warm || nanoseconds >= LONG_LAUNCH;
  trial->is_warm = true;
  if (!counts)
    return;
  struct span *span = &trial->span;
  span->nanoseconds += (double)nanoseconds;
  span->check_nanoseconds += (double)attempt.check_nanoseconds;
  span->work += (double)attempt.work;
  if (span->nanoseconds < FIRST_SPAN << trial->rounds)
    return;
  double rate = span->nanoseconds / span->work, *known = &trial->rates[attempt.way];
  if (trial->phase != CONFIRMING || rate < *known)
    *known = rate;
  if (attempt.way != WAY_ORIGINAL)
    trial->checks_cost = 3 * span->check_nanoseconds > span->nanoseconds;
  bool rival_leads = margin * trial->rates[trial->rival] < trial->rates[trial->best];
  if (trial->phase == OPENING)
    open_rounds(trial, rate);
  else if (trial->phase == DEFENDING)
    enter(trial, CHALLENGING);
  else if (trial->phase == CHALLENGING && rival_leads)
    enter(trial, CONFIRMING);
  else
    end_round(trial, rival_leads);
}

void trials_stop(void) {
  struct trial *trial = attempt.timed;
  if (!attempt.nanoseconds) {
    attempt.nanoseconds = clock_now() - attempt.started + 1;
    pace_in_queue = 0;
  }
  if (!trial || __stencil_runtime_pending)
    return;
  attempt.timed = NULL;
  uint32_t flags = float_flags_now();
  if (!float_modes_trap(float_modes_now()))
    add_sample(trial, attempt.nanoseconds + pace_in_queue);
  float_flags_set(flags);
}
