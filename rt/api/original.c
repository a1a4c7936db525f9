#include "rt/api/original.h"

#include "rt/base/settings.h"
#include "rt/choice/trials.h"
#include "rt/report/table.h"
#include "rt/report/trace.h"

enum { TOKEN_OF_TRIAL = 2 }; // any other is a row of the report

int64_t original_begin(struct report_row *row, int64_t started) {
  if (!row)
    return attempt.timed ? TOKEN_OF_TRIAL : STENCIL_RUN_ORIGINAL;
  report_add_time(row, -started);
  trace_add(TRACE_ORIGINAL_BEGINS, row, trace_clock(), 0);
  return (int64_t)(uintptr_t)row;
}

bool original_begin_again(const struct stencil_nest *nest, const int64_t *words, int64_t *outcome) {
  struct report_row *row = settings.report ? report_last_row(nest, "serial") : NULL;
  if (settings.report && !row)
    return false;
  if (row) {
    report_count(row, launch_points_of(nest, words));
    row->choice = attempt.why;
  }
  *outcome = original_begin(row, row ? report_own_nanoseconds() : 0);
  return true;
}

void original_end(int64_t token) {
  if (token == TOKEN_OF_TRIAL)
    return;
  struct report_row *row = (struct report_row *)pointer_to(token);
  report_add_time(row, report_own_nanoseconds());
  trace_add(TRACE_ORIGINAL_ENDS, row, trace_clock(), 0);
}
