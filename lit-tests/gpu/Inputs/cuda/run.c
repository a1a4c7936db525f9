// Groups run one after another, and a group's warps each up to the next barrier. The order of the
// groups, of the warps and of a warp's accesses changes all the time, but is the same in each run.
#include "ptx.h"

#include <stdlib.h>
#include <string.h>

enum { ENDED = -1 };

// Threads of a warp that are at the same place.
struct path {
  int place;
  uint32_t mask;
};

struct warp {
  lanes *registers;
  int first_thread;
  uint32_t threads;
  struct path paths[WARP];
  int path_count;
};

static uint64_t draw(void) {
  static unsigned short state[3];
  return (uint64_t)nrand48(state);
}

// Visits each number below a count once, from any start and in any stride.
struct shuffle {
  uint64_t at, stride, count;
};

static struct shuffle start_shuffle(uint64_t count) {
  for (;;) {
    uint64_t stride = draw() % count + 1, divisor = count;
    for (uint64_t rest = stride; rest;) {
      uint64_t next = divisor % rest;
      divisor = rest;
      rest = next;
    }
    if (divisor == 1)
      return (struct shuffle){draw() % count, stride, count};
  }
}

static uint64_t next_of(struct shuffle *shuffle) {
  return shuffle->at = (shuffle->at + shuffle->stride) % shuffle->count;
}

static void add_path(struct warp *warp, int place, uint32_t mask) {
  int i = 0;
  while (i < warp->path_count && warp->paths[i].place != place)
    i++;
  if (mask && i == warp->path_count)
    warp->paths[warp->path_count++] = (struct path){place, mask};
  else if (mask)
    warp->paths[i].mask |= mask;
}

static struct path take_path(const struct kernel *kernel, struct warp *warp) {
  struct path *first = warp->paths;
  for (struct path *path = first + 1; path < warp->paths + warp->path_count; path++)
    if (kernel->code[path->place].rank < kernel->code[first->place].rank)
      first = path;
  struct path taken = *first;
  *first = warp->paths[--warp->path_count];
  return taken;
}

static uint32_t guarded(const struct instruction *at, const struct warp *warp, uint32_t mask) {
  if (!at->guard)
    return mask;
  uint32_t set = 0;
  EACH_LANE set |= (uint32_t)(warp->registers[at->guard][lane] & 1) << lane;
  return mask & (at->is_negated ? ~set : set);
}

static void branch(const struct instruction *at, struct warp *warp, uint32_t mask) {
  if (at->opcode == OP_bra) {
    add_path(warp, at->targets[0], mask);
    return;
  }
  EACH_LANE {
    uint32_t index = (uint32_t)warp->registers[at->operands[0]][lane];
    if (!(mask >> lane & 1))
      continue;
    if (index >= (uint32_t)at->target_count)
      fault("line %d of the PTX: the index is beyond the table of branches", at->line);
    add_path(warp, at->targets[index], 1u << lane);
  }
}

// Returns the place of the barrier at which it waits, or ENDED. Older cards count a warp as a
// whole, so all its threads must get there together.
static int run_warp(struct group *group, struct warp *warp) {
  struct kernel *kernel = group->kernel;
  while (warp->path_count) {
    struct path path = take_path(kernel, warp);
    do {
      struct instruction *at = &kernel->code[path.place++];
      uint32_t mask = guarded(at, warp, path.mask);
      at->warps++;
      switch (at->opcode) {
      case OP_bra:
      case OP_brx:
        branch(at, warp, mask);
        path.mask &= ~mask;
        break;
      case OP_ret:
      case OP_exit:
        path.mask &= ~mask;
        break;
      case OP_trap:
        fault("%s, line %d of the PTX: a trap", kernel->name, at->line);
      case OP_bar:
        if (mask != warp->threads)
          fault("%s, line %d of the PTX: only part of a warp is at the barrier", kernel->name,
                at->line);
        add_path(warp, path.place, mask);
        return path.place - 1;
      case OP_ld:
      case OP_st:
      case OP_atom:
        memory_access(group, at, warp->registers, mask, warp->first_thread);
        break;
      default:
        compute(at, warp->registers, mask);
      }
    } while (path.mask && !warp->path_count);
    add_path(warp, path.place, path.mask);
  }
  return ENDED;
}

static void run_group(struct group *group, struct warp *warps, int count) {
  for (struct warp *warp = warps; warp < warps + count; warp++) {
    for (int axis = 0; axis < 3; axis++)
      EACH_LANE warp->registers[GROUP_ID + axis][lane] = group->id[axis];
    add_path(warp, 0, warp->threads);
  }
  for (int barrier = 0; barrier != ENDED;) {
    struct shuffle order = start_shuffle((uint64_t)count);
    group->interval++;
    group->is_backwards = draw() & 1;
    barrier = run_warp(group, &warps[next_of(&order)]);
    for (int i = 1; i < count; i++)
      if (run_warp(group, &warps[next_of(&order)]) != barrier)
        fault("%s: the warps of a group do not meet at one barrier", group->kernel->name);
  }
}

static struct warp new_warp(const struct kernel *kernel, const unsigned size[3], int first) {
  int left = (int)(size[0] * size[1] * size[2]) - first;
  struct warp warp = {.registers = zeroed((size_t)kernel->registers, sizeof(lanes)),
                      .first_thread = first,
                      .threads = left >= WARP ? UINT32_MAX : (1u << left) - 1};
  memset(warp.registers + FIXED, 0xb5, (size_t)(kernel->registers - FIXED) * sizeof(lanes));
  EACH_LANE {
    for (unsigned axis = 0, rest = (unsigned)(first + lane); axis < 3; rest /= size[axis++])
      warp.registers[THREAD_ID + axis][lane] = rest % size[axis];
    for (int i = 0; i < kernel->constant_count; i++)
      warp.registers[kernel->constants[i].number][lane] = kernel->constants[i].value;
  }
  return warp;
}

void run_kernel(struct kernel *kernel, const unsigned groups[3], const unsigned size[3],
                const uint64_t *parameters) {
  int count = ((int)(size[0] * size[1] * size[2]) + WARP - 1) / WARP;
  struct warp *warps = zeroed((size_t)count, sizeof *warps);
  for (int i = 0; i < count; i++)
    warps[i] = new_warp(kernel, size, i * WARP);
  struct group group = {.kernel = kernel, .parameters = parameters};
  struct shuffle order = start_shuffle((uint64_t)groups[0] * groups[1] * groups[2]);
  for (uint64_t done = 0; done < order.count; done++) {
    for (uint64_t axis = 0, rest = next_of(&order); axis < 3; rest /= groups[axis++])
      group.id[axis] = (unsigned)(rest % groups[axis]);
    memory_start(&group, count * WARP);
    run_group(&group, warps, count);
  }
  memory_end(&group);
  for (int i = 0; i < count; i++)
    free(warps[i].registers);
  free(warps);
  kernel->launches++;
}
