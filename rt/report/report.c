#include "rt/report/report.h"

#include "rt/base/arch.h"
#include "rt/base/clock.h"
#include "rt/base/estate.h"
#include "rt/base/process.h"
#include "rt/base/reserve.h"
#include "rt/base/settings.h"
#include "rt/report/output.h"
#include "rt/report/table.h"
#include "rt/report/trace.h"
#include "rt/report/untiled.h"
#include "rt/site/site.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct report_row **last_row = &record.rows;
static bool forked;
static __thread int64_t drained_nanoseconds;
__thread struct report_row *report_account;

int64_t report_nanoseconds(void) {
  return clock_now();
}

int64_t report_own_nanoseconds(void) {
  return report_nanoseconds() - drained_nanoseconds;
}

int64_t report_clock(void) {
  return settings.report ? report_nanoseconds() : 0;
}

int64_t report_set_aside(int64_t started) {
  int64_t time = started ? report_nanoseconds() - started : 0;
  drained_nanoseconds += time;
  return time;
}

void report_wait(int64_t started) {
  trace_add(TRACE_WAIT, NULL, started, report_set_aside(started));
}

static struct report_row *find_row(const struct stencil_nest *nest, const char *device) {
  struct report_row *row = record.rows;
  while (row && (row->line != nest->line || strcmp(row->device, device) != 0 ||
                 strcmp(row->file, nest->file) != 0 || strcmp(row->function, nest->function) != 0))
    row = row->next;
  if (row)
    return row;
  size_t text = strlen(nest->file) + strlen(nest->function) + strlen(device) + 3;
  if (!(row = reserve_calloc(sizeof *row + text)))
    return NULL;
  row->line = nest->line;
  row->file = (char *)(row + 1);
  row->function = stpcpy(row->file, nest->file) + 1;
  row->device = stpcpy(row->function, nest->function) + 1;
  stpcpy(row->device, device);
  *last_row = row;
  last_row = &row->next;
  return row;
}

struct report_row *report_last_row(const struct stencil_nest *nest, const char *device) {
  const struct site *site = site_if_known(nest);
  struct report_row *row = site ? site->report_row : NULL;
  return row && strcmp(row->device, device) == 0 ? row : NULL;
}

static struct report_row *row_of(const struct stencil_nest *nest, const char *device) {
  struct report_row *row = report_last_row(nest, device);
  if (row)
    return row;
  shared_lock();
  struct site *site = site_of(nest);
  row = find_row(nest, device);
  if (site)
    site->report_row = row;
  shared_unlock();
  return row;
}

void report_charge(const struct stencil_nest *nest, const char *device) {
  if (settings.report)
    report_account = row_of(nest, device);
}

void report_count(struct report_row *row, int64_t points) {
  row->launches++;
  row->points += points;
}

struct report_row *report_launch(const struct stencil_nest *nest, const char *device,
                                 int64_t points, const char *reason) {
  struct report_row *row = row_of(nest, device);
  if (!row)
    return NULL;
  report_count(row, points);
  if (!*reason || points < row->reason_points)
    return row;
  shared_lock();
  if (points >= row->reason_points) {
    char *old = row->reason;
    row->reason = strdup(reason);
    row->reason_points = points + (points < INT64_MAX);
    free(old);
  }
  shared_unlock();
  return row;
}

bool report_has_enough(struct report_row *row) {
  enum { COUNTED = 1000, BRIEF = 20 * MICROSECOND };
  if (row && row->launches >= COUNTED && row->nanoseconds / BRIEF < (uint64_t)row->launches)
    row->is_partial = true;
  return row && row->is_partial;
}

void report_add_time(struct report_row *row, int64_t nanoseconds) {
  if (row)
    row->nanoseconds += (uint64_t)nanoseconds;
}

void report_add_drained(struct report_row *row, int64_t nanoseconds, bool tiled) {
  report_add_time(row, nanoseconds);
  drained_nanoseconds += nanoseconds;
  if (row)
    row->tiled += tiled;
}

void report_add_details(struct report_row *row, const struct launch *launch) {
  if (!row)
    return;
  row->bytes += launch->bytes;
  row->check_nanoseconds += launch->check_nanoseconds;
  if (launch->choice)
    row->choice = launch->choice;
  if (launch->untiled)
    untiled_add(row, (struct cause){launch->untiled, .is_own = true}, launch->is_large);
}

// A copy within the device stands for host code, and so belongs to no nest.
void report_add_command(struct report_row *row, enum report_command kind, int64_t start,
                        int64_t nanoseconds) {
  trace_add(kind, row, start, nanoseconds);
  bool crosses = kind == REPORT_UPLOAD || kind == REPORT_DOWNLOAD;
  *(crosses ? &record.totals.transfer_nanoseconds : &record.totals.kernel_nanoseconds) +=
      nanoseconds;
  if (!row || kind == REPORT_DEVICE_COPY)
    return;
  *(crosses ? &row->gpu.transfer_nanoseconds : &row->gpu.kernel_nanoseconds) += nanoseconds;
  report_add_time(row, nanoseconds);
}

void report_transfer(int64_t to_device, int64_t to_host) {
  record.totals.bytes_to_device += to_device;
  record.totals.bytes_to_host += to_host;
  if (report_account) {
    report_account->gpu.bytes_to_device += to_device;
    report_account->gpu.bytes_to_host += to_host;
  }
}

void report_forget(void) {
  forked = true;
  trace_forget();
  record.totals = (struct gpu_totals){0};
  for (struct report_row *row = record.rows; row; row = row->next) {
    row->gpu = (struct gpu_totals){0};
    row->nanoseconds = row->bytes = row->tiled = row->launches = row->points = 0;
    row->check_nanoseconds = row->reason_points = row->is_partial = 0;
    row->untiled.launches = row->untiled.votes = 0;
    free(row->reason);
    row->reason = NULL;
  }
}

static bool is_table(void) {
  return strcmp(settings.report, "1") == 0;
}

void report_write(void) {
  struct float_modes modes = float_modes_reset();
  bool locked = shared_lock_or_give_up(), wanted = !forked;
  for (const struct report_row *row = record.rows; row; row = row->next)
    wanted |= row->launches != 0;
  if (wanted && is_table())
    table_write_text(stderr);
  else if (wanted && *settings.report)
    output_write("report", settings.report, table_write_json);
  if (wanted && settings.trace)
    output_write("trace", settings.trace, trace_write);
  if (locked)
    shared_unlock();
  float_modes_restore(modes);
}

struct estate {
  struct record record;
  struct trace trace;
  pid_t process;
};

// A row from the reserve, and the text of a choice, would go with this runtime.
void report_bequeath(void) {
  if (!settings.report)
    return;
  struct estate estate = {.record = record, .trace = trace, .process = getpid()};
  for (struct report_row *row = record.rows; row; row = row->next) {
    if (reserve_has(row))
      return;
    row->is_written = false;
    if (row->choice && row->choice != row->old_choice)
      snprintf(row->old_choice, sizeof row->old_choice, "%s", row->choice);
    row->choice = row->choice ? row->old_choice : NULL;
  }
  estate_leave(&estate, sizeof estate);
}

static void inherit(void) {
  struct estate estate;
  if (process_is_program() || !estate_take(&estate, sizeof estate))
    return;
  record = estate.record;
  trace = estate.trace;
  while (*last_row)
    last_row = &(*last_row)->next;
  if (estate.process != getpid())
    report_forget();
}

void report_start(void) {
  inherit();
  if (*settings.report && !is_table())
    output_check("STENCIL_REPORT", settings.report);
  if (settings.trace)
    trace_start();
}
