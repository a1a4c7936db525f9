// The format is Chrome's JSON, which Perfetto opens. Memory is bounded by keeping the first events.
#include "rt/report/trace.h"

#include "rt/base/ranks.h"
#include "rt/base/settings.h"
#include "rt/report/output.h"
#include "rt/report/table.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// A GPU's number as a thread is past any that Linux gives.
enum { MOST_EVENTS = 1 << 20, MOST_GPUS = 64, FIRST_GPU_THREAD = 1 << 23 };

struct event {
  const struct report_row *row;
  int64_t start, nanoseconds;
  int kind;
  atomic_int thread; // zero until the rest is written
};

struct trace trace;
static __thread int own_thread;

void trace_start(void) {
  output_check("STENCIL_TRACE", settings.trace);
  if (!trace.events && !(trace.events = calloc(MOST_EVENTS, sizeof *trace.events)))
    settings_fail("there is no memory for STENCIL_TRACE");
  if (!trace.origin)
    trace.origin = report_nanoseconds();
}

void trace_add(int kind, const struct report_row *row, int64_t start, int64_t nanoseconds) {
  int64_t number = trace.events ? trace.count++ : MOST_EVENTS;
  if (number >= MOST_EVENTS)
    return;
  if (!own_thread)
    own_thread = (int)syscall(SYS_gettid);
  struct event *event = &trace.events[number];
  *event = (struct event){.row = row, .start = start, .nanoseconds = nanoseconds, .kind = kind};
  event->thread = own_thread;
}

void trace_until_now(enum trace_kind kind, const struct report_row *row, int64_t start) {
  if (trace.events)
    trace_add(kind, row, start, report_clock() - start);
}

void trace_forget(void) {
  if (trace.events)
    memset(trace.events, 0,
           (size_t)(trace.count < MOST_EVENTS ? trace.count : MOST_EVENTS) * sizeof *trace.events);
  trace.count = own_thread = 0;
}

// Names the GPU's track when it is first met.
static int gpu_thread(FILE *out, const char **gpus, const char *name) {
  int at = 0;
  while (at < MOST_GPUS - 1 && gpus[at] && strcmp(gpus[at], name) != 0)
    at++;
  if (!gpus[at])
    fprintf(out,
            ",\n{\"ph\": \"M\", \"name\": \"thread_name\", \"pid\": %d, \"tid\": %d, \"args\": "
            "{\"name\": \"%s\"}}",
            getpid(), FIRST_GPU_THREAD + at, gpus[at] = name);
  return FIRST_GPU_THREAD + at;
}

static void write_event(FILE *out, const struct event *event, int thread) {
  static const char kinds[][9] = {"kernel", "copy", "upload",   "download", "launch",
                                  "drain",  "wait", "original", "original"};
  const struct report_row *row = event->row;
  char name[256], start[32], length[32];
  snprintf(name, sizeof name, row ? "%s %s:%" PRId64 : "%s", kinds[event->kind],
           row ? row->function : "", row ? row->line : 0);
  fputs(",\n{", out);
  output_string(out, "name", name);
  fprintf(out, ", \"cat\": \"%s\", \"ph\": \"%c\", \"pid\": %d, \"tid\": %d, \"ts\": %s",
          kinds[event->kind],
          event->kind == TRACE_ORIGINAL_BEGINS ? 'B'
          : event->kind == TRACE_ORIGINAL_ENDS ? 'E'
                                               : 'X',
          getpid(), thread, output_decimal(start, event->start - trace.origin, 3));
  if (event->kind < TRACE_ORIGINAL_BEGINS)
    fprintf(out, ", \"dur\": %s", output_decimal(length, event->nanoseconds, 3));
  if (row) {
    fprintf(out, ", \"args\": {\"device\": \"%s\", ", row->device);
    output_string(out, "file", row->file);
    fputc('}', out);
  }
  fputc('}', out);
}

void trace_write(FILE *out) {
  const char *gpus[MOST_GPUS] = {0};
  int64_t kept = trace.count < MOST_EVENTS ? trace.count : MOST_EVENTS;
  fprintf(out,
          "{\"traceEvents\": [\n{\"ph\": \"M\", \"name\": \"process_name\", \"pid\": %d, \"args\": "
          "{\"name\": \"rank %d\"}}",
          getpid(), ranks_world());
  for (const struct event *event = trace.events; event < trace.events + kept; event++)
    if (event->thread && event->kind >= TRACE_LAUNCH)
      write_event(out, event, event->thread);
    else if (event->thread && event->row)
      write_event(out, event, gpu_thread(out, gpus, event->row->device));
  fprintf(out, "],\n\"otherData\": {\"origin\": %" PRId64 ", \"dropped_events\": %" PRId64 "}}\n",
          trace.origin, trace.count - kept);
}
