// A chain lasts while a GPU holds its data, or would, and is known by its first nest. While it runs
// on the CPU a *shadow* stands for the GPU's buffers, so that its ledger (ledger.h) is charged with
// the transfers that releases and host code would have caused. On a GPU it is credited with the
// time that its launches took on the CPU, and charged with all that the host spends in the driver.
//
// Host code reports to the runtime only while something is pending, and is slow then. So there is a
// shadow only on a machine that has a GPU, and it is given up when host code does much.
#include "rt/gpu/stays.h"

#include "rt/access/traffic.h"
#include "rt/base/settings.h"
#include "rt/base/signals.h"
#include "rt/cpu/pace.h"
#include "rt/gpu/approximations.h"
#include "rt/gpu/buffer.h"
#include "rt/gpu/ledger.h"
#include "rt/legality/legality.h"
#include "rt/site/site.h"
#include "rt/site/variants.h"

#include <stdatomic.h>

enum {
  LEAST_WORK = 1 << 17, // one thread does less in the time of a GPU's launch
  CHAINS = 16,
  GUESSED_UNITS = 64,
  LEAST_PATIENCE = 64,
  TOUCHES_CHARGED = 8, // after each launch; any more would mostly be fetched ahead
  MOST_AHEAD = 96,     // launches for which the host has not yet had to wait
  PENALTY = 32,        // times what a stay has lost by the clock
  UNKNOWN = -1
};

// In nanoseconds.
static const double start_up = 300e6, touch_time = 15, refusal_time = 100e3,
                    time_per_question = 1e3;

static atomic_int usable_kinds = UNKNOWN; // a bit for each kind of image
static atomic_bool has_approximated;
static struct device *_Atomic gpu;
static const char *_Atomic no_gpu = "the machine has no GPU that would be faster";

static __thread struct {
  const struct stencil_nest *heads[CHAINS];
  struct ledger ledgers[CHAINS], *ledger;
  unsigned count;
  struct ranges valid, newer; // the shadow: hulls of arrays
  int64_t patience, touches;
  double last_gain;
  int64_t charged; // the reading of driver_nanoseconds up to which all is entered
  bool excuses_transfers;
} chains;

static int find_kinds(const struct stencil_nest *nest) {
  int unknown = UNKNOWN, kinds = 0;
  if (usable_kinds == UNKNOWN)
    atomic_compare_exchange_strong(&usable_kinds, &unknown, device_kinds_present());
  const struct stencil_variant *sweep = usable_kinds ? variants_find(nest, STENCIL_ON_GPU) : NULL;
  for (int i = 0; sweep && i < sweep->image_count; i++)
    kinds |= 1 << sweep->images[i].kind;
  return kinds & usable_kinds;
}

static bool has_chain(void) {
  return chains.ledger && (chains.valid.count || buffers);
}

static void start_chain(const struct stencil_nest *head) {
  unsigned at = 0;
  while (at < CHAINS && chains.heads[at] != head)
    at++;
  if (at == CHAINS) {
    chains.heads[at = chains.count++ % CHAINS] = head;
    chains.ledgers[at] = (struct ledger){0};
  }
  ledger_restart(chains.ledger = &chains.ledgers[at]);
}

static void drop_shadow(void) {
  signals_hold();
  ranges_free(&chains.valid);
  ranges_free(&chains.newer);
}

// The part of the traffic that lies in the set.
static double bytes_in(const struct ranges *set, const struct traffic *traffic) {
  struct range hull = traffic->hull;
  return traffic->bytes ? (double)ranges_bytes(set, hull.low, hull.high) * (double)traffic->bytes /
                              (double)(hull.high - hull.low)
                        : 0;
}

// Returns the bytes that were missing. A column does not bring its whole array along.
static double add_to(struct ranges *set, const struct traffic *traffic) {
  double missing = (double)traffic->bytes - bytes_in(set, traffic);
  if (traffic->bytes > (traffic->hull.high - traffic->hull.low) / 2)
    ranges_add(set, traffic->hull.low, traffic->hull.high);
  return missing < 1 ? 0 : missing;
}

// A write pays at once for its way back.
static double move_to_shadow(struct traffic (*arrays)[2], int64_t count) {
  double time = 0;
  for (int64_t i = 0; i < count; i++) {
    time += ledger_cost_of_transfer(add_to(&chains.valid, &arrays[i][0]));
    time += ledger_cost_of_transfer(add_to(&chains.newer, &arrays[i][1]));
    add_to(&chains.valid, &arrays[i][1]);
  }
  return time;
}

// What would cross if the CPU ran the launch.
static double bytes_held(struct traffic (*arrays)[2], int64_t count) {
  double bytes = 0;
  for (int64_t i = 0; i < count; i++) {
    bytes += bytes_in(&chains.newer, &arrays[i][0]) + bytes_in(&chains.valid, &arrays[i][1]);
    for (const struct buffer *buffer = buffers; buffer; buffer = buffer->next)
      for (int writes = 0; writes < 2; writes++)
        if (ranges_meet(writes ? &buffer->valid : &buffer->newer, arrays[i][writes].hull.low,
                        arrays[i][writes].hull.high))
          bytes += (double)arrays[i][writes].bytes;
  }
  return bytes;
}

static double size_of_chain(int64_t launch_bytes) {
  int64_t bytes = ranges_bytes(&chains.valid, INT64_MIN, INT64_MAX);
  for (const struct buffer *buffer = buffers; buffer; buffer = buffer->next)
    bytes += buffer->high - buffer->low;
  return (double)max64(bytes, launch_bytes);
}

// All of a thread's chains save up for it together.
static double start_up_left(void) {
  double left = gpu ? 0 : start_up;
  for (const struct ledger *other = chains.ledgers; left > 0 && other < chains.ledgers + CHAINS;
       other++)
    left -= other != chains.ledger && other->balance > 0 ? other->balance : 0;
  return left > 0 ? left : 0;
}

static bool open_gpu(int kinds) {
  bool too_risky = false;
  struct device *found = gpu ? gpu : device_open_fast(kinds, &too_risky), *none = NULL;
  if (!found && too_risky)
    no_gpu = "the GPU's driver would abort the program on a fault";
  if (found)
    atomic_compare_exchange_strong(&gpu, &none, found);
  // A forked child has no handle.
  usable_kinds = !found ? usable_kinds & ~kinds : gpu->handle ? 1 << gpu->driver->kind : 0;
  return usable_kinds & kinds;
}

static bool has_doubles(const struct stencil_nest *nest) {
  for (int i = 0; i < nest->access_count; i++)
    if (nest->accesses[i].type == STENCIL_DOUBLE && !(nest->accesses[i].flags & STENCIL_CELL))
      return true;
  return false;
}

// No clock may choose the device of a nest that approximates, nor of those before it.
static bool is_clocked(void) {
  return !settings.forces_steps && !has_approximated && !approximations_are_linked();
}

// What the launch saves by the clock, less what the driver has cost since the launch before.
static double clock_gain(const struct launch *launch, double on_cpu, int64_t spent) {
  const struct site *site = site_if_known(launch->nest);
  if (site && site->nanoseconds_per_work)
    on_cpu = (double)pace_estimate(launch);
  if (chains.ledger->lead < MOST_AHEAD * on_cpu)
    chains.ledger->lead = MOST_AHEAD * on_cpu;
  return on_cpu - (double)spent;
}

static const char too_little[] = "too little work for a GPU";

// Returns why, and sets `moves` if the launch goes to the GPU.
static const char *decide(struct launch *launch, bool *moves) {
  const struct stencil_nest *nest = launch->nest;
  if (launch->work < LEAST_WORK && !has_chain())
    return too_little;
  int kinds = find_kinds(nest);
  if (!usable_kinds)
    return no_gpu;
  if (gpu && gpu->is_left)
    return device_obstacle(gpu);

  signals_hold();
  if (view_forget_bounds(launch, true))
    view_narrow_all(launch);
  struct traffic arrays[nest->array_count + 1][2];
  int64_t bytes = traffic_list(launch, arrays);
  double recall = has_chain() ? ledger_cost_of_transfer(bytes_held(arrays, nest->array_count)) : 0;
  struct demand demand = {(double)launch->work, (double)launch_points(launch), (double)bytes,
                          nest->state_words != 0, has_doubles(nest)};
  double on_cpu = ledger_cost_on_cpu(&demand, settings.threads);
  struct driver_traits traits = gpu ? gpu->traits : (struct driver_traits){.units = GUESSED_UNITS};
  double gain = on_cpu - ledger_cost_on_gpu(&demand, traits.units, traits.double_ratio);
  chains.touches = 0;
  if (!kinds || gain + recall <= 0) {
    if (chains.valid.count)
      chains.ledger->balance -= recall;
    return kinds ? too_little : "the nest has no image for this machine's GPU";
  }

  if (!has_chain())
    start_chain(nest);
  chains.last_gain = gain;
  chains.patience = max64(chains.patience, LEAST_PATIENCE + (int64_t)(on_cpu / time_per_question));
  struct ledger *ledger = chains.ledger;
  int64_t spent = driver_nanoseconds - chains.charged;
  chains.charged = driver_nanoseconds;
  has_approximated |= nest->leeway & STENCIL_APPROXIMATES;
  bool is_timed = ledger->on_gpu && is_clocked();
  double saving = is_timed         ? clock_gain(launch, on_cpu, spent)
                  : ledger->on_gpu ? gain
                                   : gain - move_to_shadow(arrays, nest->array_count);
  if (!ledger_enter(ledger, saving, size_of_chain(bytes), start_up_left())) {
    if (is_timed)
      ledger->penalty = PENALTY * (ledger->stake + (double)spent);
    return ledger->penalty       ? "the GPU was slower when it was timed"
           : ledger->balance > 0 ? "a GPU would not yet have repaid its start"
                                 : "a GPU would lose more on transfers than it gains";
  }
  drop_shadow();
  if (!(*moves = open_gpu(kinds)))
    return no_gpu;
  return gain > 0 ? "a GPU is expected to finish first" : "its data is on the GPU";
}

struct device *stays_choose(struct launch *launch) {
  bool moves = false;
  launch->choice = decide(launch, &moves);
  if (moves)
    legality_tighten(launch);
  return moves ? gpu : NULL;
}

static void charge_gpu(double time) {
  if (chains.ledger && chains.ledger->on_gpu)
    chains.ledger->balance -= time;
}

void stays_note_refusal(const struct launch *launch) {
  if (launch->choice)
    charge_gpu(chains.last_gain + refusal_time);
}

void stays_note_transfer(int64_t bytes) {
  if (!chains.excuses_transfers && !is_clocked())
    charge_gpu(ledger_cost_of_transfer((double)bytes));
}

void stays_excuse_transfers(bool on) {
  chains.excuses_transfers = on;
  chains.charged = driver_nanoseconds;
}

bool stays_is_watching(void) {
  if (chains.valid.count && --chains.patience < 0)
    drop_shadow();
  return chains.valid.count;
}

void stays_note_touch(const struct ranges *ranges, bool writes) {
  if (!has_chain())
    return;
  int64_t bytes = 0;
  for (int64_t i = 0; chains.valid.count && i < ranges->count; i++)
    bytes += ranges_bytes(writes ? &chains.valid : &chains.newer, ranges->items[i].low,
                          ranges->items[i].high);
  chains.ledger->balance -= touch_time;
  if (bytes && chains.touches++ < TOUCHES_CHARGED)
    chains.ledger->balance -= ledger_cost_of_transfer((double)bytes);
}

static void keep_only(struct ranges *set, const struct ranges *kept) {
  int64_t count = 0;
  for (int64_t i = 0; i < set->count; i++)
    if (ranges_meet(kept, set->items[i].low, set->items[i].high))
      set->items[count++] = set->items[i];
  if (!(set->count = count))
    ranges_free(set);
}

void stays_note_release(const struct ranges *kept) {
  if (!chains.valid.count)
    return;
  signals_hold();
  keep_only(&chains.valid, kept);
  keep_only(&chains.newer, kept);
}
