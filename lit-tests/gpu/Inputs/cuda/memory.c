// An address has the number of its allocation or variable in its upper bits, and wide gaps lie
// between them, so an access that leaves one reaches no other. Each allocation crosses a multiple
// of 4 GiB, as on a card it may.
#include "ptx.h"

#include <stdlib.h>
#include <string.h>

enum {
  ALLOCATION_SHIFT = 40,
  VARIABLE_SHIFT = 24,
  WINDOW_SHIFT = 56,
  MOST_ALLOCATIONS = 1 << 14,
  ALIGNMENT = 256,
  JUNK = 0xd7,
  SEVERAL = MOST_THREADS // threads
};

// Who last wrote a granule and who last read it, each with the interval between barriers.
struct history {
  uint32_t written, read;
  uint16_t writer, reader;
  bool was_atomic;
};

static struct variable allocations[MOST_ALLOCATIONS];

uint64_t memory_allocate(size_t size) {
  static uint64_t last; // an address that was freed stays bad for as long as possible
  for (int tries = 0; tries < MOST_ALLOCATIONS; tries++) {
    last = last % (MOST_ALLOCATIONS - 1) + 1;
    if (allocations[last].bytes)
      continue;
    unsigned char *bytes = malloc(size);
    if (!bytes)
      break;
    uint64_t address = (last << ALLOCATION_SHIFT) + (1ull << 32) - ALIGNMENT;
    allocations[last] =
        (struct variable){"its buffer", address, size, memset(bytes, JUNK, size), 0};
    return address;
  }
  return 0;
}

static struct variable *allocation_of(uint64_t address) {
  return &allocations[(address >> ALLOCATION_SHIFT) % MOST_ALLOCATIONS];
}

static bool holds(const struct variable *variable, uint64_t address, size_t size) {
  return size <= variable->size && address - variable->address <= variable->size - size;
}

void memory_free(uint64_t address) {
  struct variable *allocation = allocation_of(address);
  if (!allocation->bytes || allocation->address != address)
    fault("%#lx is freed, but is no allocation", address);
  free(allocation->bytes);
  *allocation = (struct variable){0};
}

unsigned char *memory_at(uint64_t address, size_t size) {
  const struct variable *allocation = allocation_of(address);
  return allocation->bytes && holds(allocation, address, size)
             ? allocation->bytes + (address - allocation->address)
             : NULL;
}

uint64_t memory_place_variable(int number, uint64_t alignment) {
  return ((uint64_t)number << VARIABLE_SHIFT) + (1 << (VARIABLE_SHIFT - 1)) + alignment;
}

uint64_t memory_window(enum space space) {
  return space == GLOBAL ? 0 : (uint64_t)space << WINDOW_SHIFT;
}

// The lowest bit that is set gives it.
static size_t find_granule(const struct kernel *kernel) {
  size_t sizes = 8;
  for (const struct instruction *at = kernel->code; at < kernel->code + kernel->length; at++)
    if (at->address && (at->space == SHARED || at->space == GENERIC))
      sizes |= (size_t)at->type.bits / 8;
  for (int i = 0; i < kernel->variables[SHARED].count; i++)
    sizes |= kernel->variables[SHARED].items[i].start | kernel->variables[SHARED].items[i].address;
  return sizes;
}

void memory_start(struct group *group, int threads) {
  size_t shared = group->kernel->variables[SHARED].bytes;
  size_t local = group->kernel->variables[LOCAL].bytes * (size_t)threads;
  if (!group->shared) {
    group->shared = zeroed(shared, 1);
    group->local = zeroed(local, 1);
    group->history = zeroed(shared, sizeof *group->history);
    group->granule_shift = __builtin_ctzl(find_granule(group->kernel));
  }
  memset(group->shared, JUNK, shared);
  memset(group->local, JUNK, local);
}

void memory_end(struct group *group) {
  free(group->shared);
  free(group->local);
  free(group->history);
}

#define FAULT(format, ...)                                                                         \
  fault("%s, line %d of the PTX, thread %d of group (%u, %u, %u): " format, group->kernel->name,   \
        at->line, thread, group->id[0], group->id[1], group->id[2], __VA_ARGS__)

// Two threads may not touch a byte between the same barriers, unless both read or both are atomic.
static void note_shared(const struct group *group, const struct instruction *at, int thread,
                        const struct variable *variable, size_t start, size_t size) {
  bool writes = at->opcode != OP_ld, is_atomic = at->opcode == OP_atom;
  uint32_t now = group->interval;
  struct history *past = group->history + (start >> group->granule_shift);
  for (size >>= group->granule_shift; size--; past++) {
    bool was_written = past->written == now && past->writer != thread;
    bool was_read = past->read == now && past->reader != thread;
    if ((was_written && !(is_atomic && past->was_atomic)) || (writes && was_read))
      FAULT("a data race on %s, which another thread has %s since the last barrier", variable->name,
            was_written ? "written" : "read");
    if (writes) {
      past->written = now;
      past->writer = was_written ? SEVERAL : (uint16_t)thread;
      past->was_atomic = is_atomic;
    } else {
      past->read = now;
      past->reader = was_read ? SEVERAL : (uint16_t)thread;
    }
  }
}

static unsigned char *locate(struct group *group, const struct instruction *at, int thread,
                             uint64_t address, size_t size) {
  struct kernel *kernel = group->kernel;
  enum space space = at->space;
  if (space == GENERIC) {
    space = address >> WINDOW_SHIFT < PARAMETER ? address >> WINDOW_SHIFT : GENERIC;
    space = space ? space : GLOBAL;
    address -= memory_window(space);
  }
  bool is_buffer = space == GLOBAL && address >> ALLOCATION_SHIFT;
  uint64_t number = address >> VARIABLE_SHIFT;
  const struct variable *variable = is_buffer ? allocation_of(address)
                                    : number < (uint64_t)kernel->variables[space].count
                                        ? &kernel->variables[space].items[number]
                                        : NULL;
  if (!variable || !variable->size)
    FAULT("an access at %#lx, where there is no memory", address);
  uint64_t offset = address - variable->address;
  if (!holds(variable, address, size))
    FAULT("an access of %zu bytes at %ld is outside %s, of %lu bytes", size, (int64_t)offset,
          variable->name, variable->size);
  if (address & (size - 1))
    FAULT("a misaligned access of %zu bytes at %#lx, in %s", size, address, variable->name);
  if (variable->bytes && !is_buffer && at->opcode != OP_ld)
    FAULT("a store to the table %s", variable->name);
  if (is_buffer)
    kernel->global_bytes += (int64_t)size;
  if (variable->bytes)
    return variable->bytes + offset;
  if (space == LOCAL)
    return group->local + kernel->variables[LOCAL].bytes * thread + variable->start + offset;
  kernel->shared_bytes += (int64_t)size;
  note_shared(group, at, thread, variable, variable->start + offset, size);
  return group->shared + variable->start + offset;
}

static uint64_t load(const unsigned char *bytes, struct type type) {
  uint64_t word = 0;
  switch (type.bits) {
  case 8:
    return extend(*bytes, type);
  case 16:
    memcpy(&word, bytes, 2);
    return extend(word, type);
  case 32:
    memcpy(&word, bytes, 4);
    return extend(word, type);
  default:
    memcpy(&word, bytes, 8);
    return word;
  }
}

static void load_parameter(const struct group *group, const struct instruction *at,
                           lanes *registers, uint32_t mask) {
  uint64_t address = registers[at->address][0] + (uint64_t)at->offset, number = address / 8;
  if (at->opcode != OP_ld || at->list_length > 2 ||
      number >= (uint64_t)group->kernel->parameter_count)
    fault("line %d of the PTX: a bad access of a parameter", at->line);
  for (int i = 0; i < at->operand_count; i++) {
    const unsigned char *bytes = (const unsigned char *)group->parameters + address;
    uint64_t value = load(bytes + i * at->type.bits / 8, at->type);
    uint64_t *to = registers[at->operands[i]];
    EACH_LANE to[lane] = mask >> lane & 1 ? value : to[lane];
  }
}

void memory_access(struct group *group, const struct instruction *at, lanes *registers,
                   uint32_t mask, int first_thread) {
  if (at->space == PARAMETER) {
    load_parameter(group, at, registers, mask);
    return;
  }
  size_t size = (size_t)at->type.bits / 8;
  int count = has(at, MOD_v4) ? 4 : has(at, MOD_v2) ? 2 : 1;
  while (mask) {
    int lane = group->is_backwards ? WARP - 1 - __builtin_clz(mask) : __builtin_ctz(mask);
    mask ^= 1u << lane;
    unsigned char *bytes =
        locate(group, at, first_thread + lane, registers[at->address][lane] + (uint64_t)at->offset,
               count * size);
    for (int i = 0; i < count; i++, bytes += size) {
      uint64_t *own = &registers[at->operands[i]][lane], operand = registers[at->operands[1]][lane];
      if (at->opcode == OP_st && size == 8) // a constant size needs no call
        memcpy(bytes, own, 8);
      else if (at->opcode == OP_st)
        memcpy(bytes, own, size);
      else
        *own = load(bytes, at->type);
      if (at->opcode == OP_atom)
        memcpy(bytes, &(uint64_t){compute_update(at, *own, operand)}, size);
    }
  }
}
