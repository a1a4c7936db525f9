#include "rt/report/table.h"

#include "rt/base/settings.h"
#include "rt/report/output.h"
#include "rt/report/refused.h"
#include "rt/report/untiled.h"
#include "rt/site/launch.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

struct record record;

// Three or four digits and a prefix: "12.3M".
static const char *abbreviate(char text[32], double number) {
  static const char prefixes[] = " kMGTP";
  int at = 0;
  for (; number >= 999.5 && prefixes[at + 1]; at++)
    number /= 1000;
  int64_t tenths = number < 1e9 ? (int64_t)(10 * number + 0.5) : 0;
  if (at)
    snprintf(text, 32, "%" PRId64 ".%" PRId64 "%c", tenths / 10, tenths % 10, prefixes[at]);
  else
    snprintf(text, 32, "%" PRId64, (tenths + 5) / 10);
  return text;
}

static const char *rate(char text[32], int64_t amount, int64_t nanoseconds) {
  return amount && nanoseconds > 0 ? abbreviate(text, 1e9 * (double)amount / (double)nanoseconds)
                                   : "-";
}

// A trial's verdict may change, and says less than a check that has failed.
static const char *reason_of(const struct report_row *row) {
  return row->reason || strcmp(row->device, "serial") != 0 ? row->reason : row->choice;
}

struct widths {
  int place, function;
};

static void write_line(FILE *out, const struct report_row *row, struct widths widths) {
  char place[PATH_MAX], texts[5][32];
  int64_t time = (int64_t)row->nanoseconds;
  snprintf(place, sizeof place, "%s:%" PRId64, row->file, row->line);
  snprintf(texts[4], sizeof texts[4], "%" PRId64 "%s", (int64_t)row->launches,
           row->is_partial ? "+" : "");
  fprintf(out, "%-*s %-*s %-8s %8s %13" PRId64 " %7" PRId64 " %10s %8s %7s %11s%s%s\n",
          widths.place, place, widths.function, row->function, row->device, texts[4],
          (int64_t)row->points, (int64_t)row->tiled, output_decimal(texts[0], time / 1000, 6),
          rate(texts[1], row->points, time), rate(texts[2], row->bytes, time),
          abbreviate(texts[3], (double)(row->gpu.bytes_to_device + row->gpu.bytes_to_host)),
          reason_of(row) ? "  " : "", reason_of(row) ? reason_of(row) : "");
}

// The rows stay in their order, since other threads may still be launching.
void table_write_text(FILE *out) {
  struct widths widths = {sizeof "stencil: nest", sizeof "function"};
  for (const struct report_row *row = record.rows; row; row = row->next) {
    widths.place =
        (int)max64(widths.place, snprintf(NULL, 0, "%s:%" PRId64 " ", row->file, row->line));
    widths.function = (int)max64(widths.function, (int64_t)strlen(row->function) + 1);
  }
  fprintf(out, "%-*s %-*s %-8s %8s %13s %7s %10s %8s %7s %11s  %s\n", widths.place, "stencil: nest",
          widths.function, "function", "device", "launches", "points", "tiled", "seconds",
          "points/s", "bytes/s", "transferred", "reason");
  for (struct report_row *costliest;; costliest->is_written = true) {
    costliest = NULL;
    for (struct report_row *row = record.rows; row; row = row->next)
      if (row->launches && !row->is_written &&
          (!costliest || (int64_t)row->nanoseconds > (int64_t)costliest->nanoseconds))
        costliest = row;
    if (!costliest)
      break;
    write_line(out, costliest, widths);
  }
  const struct gpu_totals *totals = &record.totals;
  fprintf(out, "%" PRId64 " bytes to devices, %" PRId64 " bytes to the host",
          (int64_t)totals->bytes_to_device, (int64_t)totals->bytes_to_host);
  char kernel[32], transfer[32];
  if (totals->kernel_nanoseconds || totals->transfer_nanoseconds)
    fprintf(out, "; %s s in transfers, %s s in GPU kernels",
            output_decimal(transfer, totals->transfer_nanoseconds / 1000, 6),
            output_decimal(kernel, totals->kernel_nanoseconds / 1000, 6));
  fputc('\n', out);
  for (struct report_row *row = record.rows; row; row = row->next)
    if (row->launches > 2 && row->untiled.is_large && untiled_text(row))
      fprintf(out, "%s:%" PRId64 " was not tiled in time: %s\n", row->file, row->line,
              row->untiled.text);
  refused_write(out, false);
}

static void write_totals(FILE *out, const struct gpu_totals *gpu) {
  char kernel[32], transfer[32];
  fprintf(out,
          "\"bytes_to_device\": %" PRId64 ", \"bytes_to_host\": %" PRId64
          ", \"kernel_seconds\": %s, \"transfer_seconds\": %s}",
          (int64_t)gpu->bytes_to_device, (int64_t)gpu->bytes_to_host,
          output_decimal(kernel, gpu->kernel_nanoseconds, 9),
          output_decimal(transfer, gpu->transfer_nanoseconds, 9));
}

void table_write_json(FILE *out) {
  const char *separator = "";
  fputs("{\"nests\": [", out);
  for (struct report_row *row = record.rows; row; row = row->next) {
    if (!row->launches)
      continue;
    char seconds[32];
    fprintf(out, "%s\n  {", separator);
    output_string(out, "file", row->file);
    fprintf(out, ", \"line\": %" PRId64 ", ", row->line);
    output_string(out, "function", row->function);
    fputs(", ", out);
    output_string(out, "device", row->device);
    fprintf(out, ", \"launches\": %" PRId64 ", \"points\": %" PRId64 ", \"seconds\": %s, ",
            (int64_t)row->launches, (int64_t)row->points,
            output_decimal(seconds, (int64_t)row->nanoseconds, 9));
    output_string(out, "reason", reason_of(row));
    fprintf(out, ", \"tiled\": %" PRId64 ", \"bytes\": %" PRId64 ", ", (int64_t)row->tiled,
            (int64_t)row->bytes);
    output_string(out, "choice", row->choice);
    fputs(", ", out);
    output_string(out, "untiled", untiled_text(row));
    fprintf(out, ", \"partial\": %s, \"check_seconds\": %s, ", row->is_partial ? "true" : "false",
            output_decimal(seconds, row->check_nanoseconds, 9));
    write_totals(out, &row->gpu);
    separator = ",";
  }
  fputs("],\n \"refused\": [", out);
  refused_write(out, true);
  fprintf(out, "],\n \"threads\": %d, ", (int)settings.threads);
  write_totals(out, &record.totals);
  fputc('\n', out);
}
