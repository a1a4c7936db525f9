#include "rt/report.h"

#include "rt/copies.h"
#include "rt/device.h"
#include "rt/ranks.h"
#include "rt/settings.h"
#include "rt/site.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BILLION = 1000000000 };

struct gpu_totals {
  _Atomic int64_t kernel_nanoseconds, transfer_nanoseconds, bytes_to_device, bytes_to_host;
};

// The strings are copies: the nest's library may be unloaded before the report is written.
struct report_row {
  struct report_row *next;
  char *file, *function, *device, *reason;
  int64_t line, launches, points;
  _Atomic int64_t tiled;        // launches
  int64_t reason_points;        // the reason is that of the largest launch that had one
  _Atomic uint64_t nanoseconds; // wraps while a fallback has added its start but not its end
  _Atomic int64_t bytes;
  const char *_Atomic choice;
  struct gpu_totals gpu;
};

static struct report_row *rows, **last_row = &rows;
static struct gpu_totals totals;
static char directory[PATH_MAX]; // where the program was when it first launched
static bool forked;
static __thread int64_t drained_nanoseconds;
__thread struct report_row *report_account;

int64_t report_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * BILLION + now.tv_nsec;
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

static struct report_row *find_row(const struct stencil_nest *nest, const char *device) {
  struct report_row *row = rows;
  while (row && (row->line != nest->line || strcmp(row->device, device) != 0 ||
                 strcmp(row->file, nest->file) != 0 || strcmp(row->function, nest->function) != 0))
    row = row->next;
  if (row)
    return row;
  size_t text = strlen(nest->file) + strlen(nest->function) + strlen(device) + 3;
  if (!(row = calloc(1, sizeof *row + text)))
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

// Needs the lock.
static struct report_row *row_of(const struct stencil_nest *nest, const char *device) {
  struct site *site = site_of(nest);
  struct report_row *row = site ? site->report_row : NULL;
  if (!row || strcmp(row->device, device) != 0)
    row = find_row(nest, device);
  if (site)
    site->report_row = row;
  return row;
}

void report_charge(const struct stencil_nest *nest, const char *device) {
  if (!settings.report)
    return;
  shared_lock();
  report_account = row_of(nest, device);
  shared_unlock();
}

struct report_row *report_launch(const struct stencil_nest *nest, const char *device,
                                 int64_t points, const char *reason) {
  shared_lock();
  struct report_row *row = row_of(nest, device);
  if (row) {
    row->launches++;
    row->points += points;
    if (*reason && (!row->reason || points > row->reason_points)) {
      char *old = row->reason;
      row->reason = strdup(reason);
      row->reason_points = points;
      free(old);
    }
  }
  shared_unlock();
  return row;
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

void report_add_details(struct report_row *row, int64_t bytes, const char *choice) {
  if (row)
    row->bytes += bytes;
  if (row && choice)
    row->choice = choice;
}

// A copy within the device stands for host code, and so belongs to no nest.
void report_add_command(struct report_row *row, enum report_command kind, int64_t submitted,
                        int64_t nanoseconds) {
  (void)submitted;
  bool crosses = kind == REPORT_UPLOAD || kind == REPORT_DOWNLOAD;
  *(crosses ? &totals.transfer_nanoseconds : &totals.kernel_nanoseconds) += nanoseconds;
  if (!row || kind == REPORT_DEVICE_COPY)
    return;
  *(crosses ? &row->gpu.transfer_nanoseconds : &row->gpu.kernel_nanoseconds) += nanoseconds;
  report_add_time(row, nanoseconds);
}

void report_transfer(int64_t to_device, int64_t to_host) {
  totals.bytes_to_device += to_device;
  totals.bytes_to_host += to_host;
  if (report_account) {
    report_account->gpu.bytes_to_device += to_device;
    report_account->gpu.bytes_to_host += to_host;
  }
}

void report_forget(void) {
  forked = true;
  totals = (struct gpu_totals){0};
  for (struct report_row *row = rows; row; row = row->next) {
    row->gpu = (struct gpu_totals){0};
    row->nanoseconds = row->bytes = row->tiled = row->launches = row->points = 0;
    free(row->reason);
    row->reason = NULL;
  }
}

// In integers, because the program's locale may have another decimal point.
static void format_seconds(int64_t nanoseconds, char text[32]) {
  int64_t time = nanoseconds < 0 ? 0 : nanoseconds;
  snprintf(text, 32, "%" PRId64 ".%09" PRId64, time / BILLION, time % BILLION);
}

static void write_table(FILE *out) {
  fprintf(out, "%-28s %-20s %-9s %9s %14s %12s  %s\n", "stencil: nest", "function", "device",
          "launches", "points", "seconds", "reason");
  for (const struct report_row *row = rows; row; row = row->next) {
    char place[PATH_MAX], seconds[32];
    snprintf(place, sizeof place, "%s:%" PRId64, row->file, row->line);
    format_seconds((int64_t)row->nanoseconds, seconds);
    seconds[strlen(seconds) - 3] = 0;
    if (row->launches)
      fprintf(out, "%-28s %-20s %-9s %9" PRId64 " %14" PRId64 " %12s%s%s\n", place, row->function,
              row->device, row->launches, row->points, seconds, row->reason ? "  " : "",
              row->reason ? row->reason : "");
  }
  fprintf(out, "%" PRId64 " bytes to devices, %" PRId64 " bytes to the host\n",
          (int64_t)totals.bytes_to_device, (int64_t)totals.bytes_to_host);
}

// The length of the well-formed UTF-8 sequence of several bytes at `text`, or zero.
static int sequence_length(const unsigned char *text) {
  int length = text[0] > 0xf4    ? 0
               : text[0] >= 0xf0 ? 4
               : text[0] >= 0xe0 ? 3
               : text[0] >= 0xc2 ? 2
                                 : 0;
  unsigned least = text[0] == 0xe0 ? 0xa0 : text[0] == 0xf0 ? 0x90 : 0x80;
  unsigned most = text[0] == 0xed ? 0x9f : text[0] == 0xf4 ? 0x8f : 0xbf;
  for (int i = 1; i < length; i++, least = 0x80, most = 0xbf)
    if (text[i] < least || text[i] > most)
      return 0;
  return length;
}

// A byte that is not UTF-8 is taken for Latin-1.
static void write_string(FILE *out, const char *name, const char *string) {
  fprintf(out, "\"%s\": %s", name, string ? "\"" : "null");
  if (!string)
    return;
  for (const unsigned char *text = (const unsigned char *)string; *text;) {
    int length = sequence_length(text);
    if (length)
      fwrite(text, 1, (size_t)length, out);
    else if (*text < ' ' || *text > '~')
      fprintf(out, "\\u%04x", *text);
    else
      fprintf(out, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    text += length ? length : 1;
  }
  fputc('"', out);
}

static void write_totals(FILE *out, const struct gpu_totals *gpu) {
  char kernel[32], transfer[32];
  format_seconds(gpu->kernel_nanoseconds, kernel);
  format_seconds(gpu->transfer_nanoseconds, transfer);
  fprintf(out,
          "\"bytes_to_device\": %" PRId64 ", \"bytes_to_host\": %" PRId64
          ", \"kernel_seconds\": %s, \"transfer_seconds\": %s}",
          (int64_t)gpu->bytes_to_device, (int64_t)gpu->bytes_to_host, kernel, transfer);
}

static void write_json(FILE *out) {
  const char *separator = "";
  fputs("{\"nests\": [", out);
  for (const struct report_row *row = rows; row; row = row->next) {
    if (!row->launches)
      continue;
    char seconds[32];
    format_seconds((int64_t)row->nanoseconds, seconds);
    fprintf(out, "%s\n  {", separator);
    write_string(out, "file", row->file);
    fprintf(out, ", \"line\": %" PRId64 ", ", row->line);
    write_string(out, "function", row->function);
    fputs(", ", out);
    write_string(out, "device", row->device);
    fprintf(out, ", \"launches\": %" PRId64 ", \"points\": %" PRId64 ", \"seconds\": %s, ",
            row->launches, row->points, seconds);
    write_string(out, "reason", row->reason);
    fprintf(out, ", \"tiled\": %" PRId64 ", \"bytes\": %" PRId64 ", ", (int64_t)row->tiled,
            (int64_t)row->bytes);
    write_string(out, "choice", row->choice);
    fputs(", ", out);
    write_totals(out, &row->gpu);
    separator = ",";
  }
  fputs("],\n ", out);
  write_totals(out, &totals);
  fputc('\n', out);
}

// Replaces %p and %r. Returns false, with errno set, if the name is too long.
static bool expand_name(char path[PATH_MAX]) {
  const char *name = settings.report;
  size_t used = *name != '/' && *directory ? (size_t)snprintf(path, PATH_MAX, "%s/", directory) : 0;
  for (; *name && used < PATH_MAX; name++) {
    if (name[0] == '%' && (name[1] == 'p' || name[1] == 'r'))
      used += (size_t)snprintf(path + used, PATH_MAX - used, "%ld",
                               *++name == 'p' ? (long)getpid() : (long)ranks_world());
    else
      used += (size_t)snprintf(path + used, PATH_MAX - used, "%c", *name);
  }
  errno = ENAMETOOLONG;
  return used < PATH_MAX;
}

static bool is_table(void) {
  return strcmp(settings.report, "1") == 0;
}

static void write_report(void) {
  device_finish_all();
  bool locked = shared_lock_or_give_up(), wanted = !forked;
  for (const struct report_row *row = rows; row; row = row->next)
    wanted |= row->launches != 0;
  if (wanted && is_table()) {
    write_table(stderr);
  } else if (wanted) {
    char path[PATH_MAX];
    FILE *out = expand_name(path) ? fopen(path, "we") : NULL;
    if (out)
      write_json(out);
    if (!out || fclose(out) != 0)
      fprintf(stderr, "stencil: cannot write the report to '%s': %s\n", path, strerror(errno));
  }
  if (locked)
    shared_unlock();
}

void report_start(void) {
  if (!is_table()) {
    if (!getcwd(directory, sizeof directory))
      directory[0] = 0;
    // Better to learn of a bad name now than after the run.
    char path[PATH_MAX];
    FILE *out = expand_name(path) ? fopen(path, "ae") : NULL;
    if (!out)
      settings_fail("STENCIL_REPORT is '%s', which cannot be written: %s", settings.report,
                    strerror(errno));
    fclose(out);
  }
  copies_call_last(write_report);
}
