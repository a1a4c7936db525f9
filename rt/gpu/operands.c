#include "rt/gpu/operands.h"

#include "rt/gpu/transfer.h"
#include "rt/report/report.h"

enum { MAX_FACTS = 256 };

#define ADDRESSES_OF(buffer) RANGES_OF((buffer)->low, (buffer)->high)

static bool is_used(const struct operands *operands, const struct buffer *buffer) {
  return buffer->device == operands->device &&
         ranges_meet(&operands->windows, buffer->low, buffer->high);
}

// Evicts the buffer that has been idle for longest, or else all that the operation uses: they may
// hold much more than it needs, and take room twice while they grow.
static bool evict(const struct operands *operands, bool *evicted_all) {
  struct buffer *idle = NULL;
  for (struct buffer *buffer = buffers; buffer; buffer = buffer->next)
    if (buffer->device == operands->device && !is_used(operands, buffer))
      idle = buffer;
  if (!idle && *evicted_all)
    return false;
  *evicted_all |= !idle;
  bool any = false;
  for (struct buffer *buffer = buffers, *next; buffer; buffer = next) {
    next = buffer->next;
    if (idle ? buffer != idle : buffer->device != operands->device)
      continue;
    any |= idle || buffer->valid.count;
    buffer_fetch(buffer, ADDRESSES_OF(buffer));
    buffer_free(buffer);
  }
  return any;
}

static bool allocate(struct operands *operands, bool *is_full) {
  for (int64_t i = 0; i < operands->windows.count; i++)
    if (!buffer_cover(operands->device, operands->windows.items[i], is_full, &operands->error))
      return false;
  if (operands->scratch_size)
    *is_full = !(operands->scratch = DEVICE_CALL(operands->device, allocate, operands->scratch_size,
                                                 &operands->error));
  return !*is_full;
}

static void list_operand(struct operands *operands, const struct operand *operand,
                         const struct ranges *wanted) {
  bool exact = operand->pattern.exact;
  struct ranges bytes = {0};
  pattern_list(&operand->pattern, wanted, &bytes);
  if (operand->reads || !exact)
    ranges_add_all(exact ? &operands->touched : &operands->guessed, &bytes);
  if (operand->writes)
    ranges_add_all(exact ? &operands->written : &operands->watched, &bytes);
  ranges_free(&bytes);
}

// Leaves out what is known to be in the right state, which in a steady time loop is everything.
static void list_doubts(struct operands *operands) {
  for (struct operand *operand = operands->items; operand < operands->items + operands->count;
       operand++) {
    const struct pattern *pattern = &operand->pattern;
    struct buffer *buffer = buffer_at(operands->device, pattern->low);
    if (!operand->writes && ranges_hold(&buffer->valid, pattern->low, pattern->high))
      continue;
    operand->fact = buffer_fact(buffer, pattern, operand->writes);
    if (!operand->fact || operand->fact->doubts.count)
      list_operand(operands, operand,
                   operand->fact ? &operand->fact->doubts : RANGES_OF(pattern->low, pattern->high));
  }
}

static bool supply(struct buffer *buffer, const struct ranges *needed, bool touched,
                   struct driver_error *error) {
  struct ranges missing = ranges_common(needed, ADDRESSES_OF(buffer));
  ranges_remove_all(&missing, &buffer->valid);
  for (struct buffer *other = buffers; missing.count && other; other = other->next)
    buffer_fetch(other, &missing);
  bool done = buffer_send(buffer, &missing, touched, error);
  ranges_free(&missing);
  return done;
}

bool operands_prepare(struct operands *operands) {
  struct driver_error *error = &operands->error;
  bool done = true;
  for (bool is_full = false, evicted_all = false; done && !allocate(operands, &is_full);
       is_full = false)
    done = is_full && evict(operands, &evicted_all);
  if (done)
    list_doubts(operands);
  for (struct buffer *buffer = buffers; done && buffer; buffer = buffer->next) {
    if (!is_used(operands, buffer))
      continue;
    struct ranges watched = ranges_common(&operands->watched, ADDRESSES_OF(buffer));
    done = supply(buffer, &operands->touched, true, error) &&
           supply(buffer, &operands->guessed, false, error) &&
           buffer_watch(buffer, &watched, error);
    ranges_free(&watched);
  }
  error->started = false;
  return done;
}

static void note_writes(struct operands *operands) {
  ranges_add_all(&operands->watched, &operands->written);
  for (struct buffer *buffer = buffers; operands->watched.count && buffer; buffer = buffer->next) {
    if (buffer->device != operands->device) {
      buffer_drop(buffer, &operands->watched);
      continue;
    }
    struct ranges own = ranges_common(&operands->watched, ADDRESSES_OF(buffer));
    if (own.count)
      buffer->writer = report_account;
    ranges_add_all(&buffer->valid, &own);
    ranges_add_all(&buffer->newer, &own);
    ranges_remove_all(&buffer->mirrored, &operands->written);
    ranges_free(&own);
  }
  for (int i = 0; i < operands->count; i++)
    if (operands->items[i].fact)
      operands->items[i].fact->doubts.count = 0;
}

// The host can do without a newer byte only if it will write it again, and not read it first.
static void drop_damage(struct operands *operands) {
  for (struct operand *operand = operands->items; operand < operands->items + operands->count;
       operand++)
    list_operand(operands, operand, RANGES_OF(operand->pattern.low, operand->pattern.high));
  ranges_add_all(&operands->watched, &operands->written);
  ranges_add_all(&operands->touched, &operands->guessed);
  struct ranges needed = ranges_common(&operands->watched, &operands->touched);
  for (struct buffer *buffer = buffers; buffer; buffer = buffer->next) {
    if (buffer->device != operands->device)
      continue;
    if (ranges_meet_any(&buffer->newer, &needed))
      buffer_fail(buffer, &operands->error);
    buffer_drop(buffer, &operands->watched);
  }
  ranges_free(&needed);
}

void operands_finish(struct operands *operands, bool done) {
  if (done && !operands->is_dry)
    note_writes(operands);
  else if (operands->error.started && !operands->is_dry)
    drop_damage(operands);
  for (struct buffer *buffer = buffers, *next; buffer; buffer = next) {
    next = buffer->next;
    if (!done && buffer->valid.count == 0)
      buffer_free(buffer);
    else if (buffer->fact_count > MAX_FACTS)
      buffer_forget_facts(buffer);
  }
  buffer_free_memory(operands->device, operands->scratch);
  ranges_free(&operands->windows);
  ranges_free(&operands->touched);
  ranges_free(&operands->guessed);
  ranges_free(&operands->written);
  ranges_free(&operands->watched);
}
