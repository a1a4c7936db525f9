#include "model.h"

#include <string.h>

// The words: the kernel's, then a parameter for each probe, then the rest, then the results.
enum { KERNEL_WORDS = 2, MAX_NESTS = 1 << 16, MAX_EVENTS = 1 << 16 };

struct model model;
_Alignas(PAGE_BYTES) char model_arena[MODEL_ARENA_BYTES];

static int add_word(int64_t value) {
  model.words[model.word_count] = value;
  return model.word_count++;
}

int64_t *model_parameter(int probe) {
  return &model.words[KERNEL_WORDS + probe];
}

static int64_t evaluate(int probe, const int64_t *counters) {
  int64_t masked[STENCIL_MAX_DEPTH] = {0};
  for (int depth = 0; model.probes[probe].mask >> depth; depth++)
    masked[depth] = mask_has(model.probes[probe].mask, depth) ? counters[depth] : 0;
  return model.functions[probe](masked, *model_parameter(probe));
}

static void inspect(struct stencil_inspection *inspection, int64_t probe, int64_t count,
                    int64_t *values) {
  uint32_t mask = model.probes[probe].mask;
  int64_t counters[STENCIL_MAX_DEPTH];
  memcpy(counters, inspection->counters, sizeof counters);
  for (int64_t i = 0; i < count; i++, counters[mask ? mask_deepest(mask) : 0]++) {
    for (int depth = 0; depth < model.nest.band; depth++)
      CHECK(!mask_has(mask, depth) ||
            (counters[depth] >= 0 && counters[depth] < model.words[model.loops[depth].count]));
    values[i] = evaluate((int)probe, counters);
  }
  model.inspected += max64(count, 0);
}

static void run_box(const int64_t *words, const int64_t *first, const int64_t *end, int64_t *state,
                    const int64_t *shifts) {
  (void)words, (void)state;
  int64_t counters[STENCIL_MAX_DEPTH] = {0}, array_shifts[MODEL_PARTS] = {0};
  for (int i = 0; i < model.nest.private_count; i++)
    array_shifts[model.privates[i].array] = shifts[i];
  memcpy(counters, first, (size_t)model.nest.band * sizeof *first);
  do
    model_run_point(counters, array_shifts);
  while (model_next_point(first, end, counters));
}

void model_start(const int64_t *counts) {
  static struct stencil_site sites[MAX_NESTS];
  static int site_count;
  CHECK(site_count < MAX_NESTS);
  legality_release(&model.launch);
  memset(&model, 0, sizeof model);
  model.word_count = KERNEL_WORDS + MODEL_PARTS;
  model.nest = (struct stencil_nest){.variable = &sites[site_count++],
                                     .flags = STENCIL_MAY_PIVOT,
                                     .text = model.text,
                                     .loops = model.loops,
                                     .accesses = model.accesses,
                                     .probes = model.probes,
                                     .hazards = model.hazards,
                                     .privates = model.privates,
                                     .covers = model.covers,
                                     .kernel_words = KERNEL_WORDS,
                                     .inspector_words = MODEL_PARTS,
                                     .state_first = MODEL_WORDS - 1,
                                     .inspect = inspect,
                                     .why_no_image = ""};
  for (int i = 0; i < MODEL_PARTS; i++)
    model.text[2 * i] = (char)('A' + i);
  for (int depth = 0; counts[depth]; depth++) {
    model.loops[model_loop(depth - 1, counts[depth], STENCIL_NONE)].parallel = true;
    model.nest.order[depth] = depth;
  }
  model.nest.band = model.nest.grid = model.nest.loop_count;
  model_set_kernel(run_box);
}

void model_make_wavefront(void) {
  model.nest.flags |= STENCIL_WAVEFRONT;
  model.loops[0].parallel = model.loops[1].parallel = false;
}

void model_shuffle_order(void) {
  for (int place = 0; place < model.nest.band; place++) {
    int64_t other = between(0, place);
    model.nest.order[place] = model.nest.order[other];
    model.nest.order[other] = place;
  }
}

struct stencil_variant *model_variant(int64_t flags) {
  model.nest.variants = model.variants;
  for (int i = 0; i < model.nest.variant_count; i++)
    if (model.variants[i].flags == flags)
      return &model.variants[i];
  model.variants[model.nest.variant_count].flags = flags;
  return &model.variants[model.nest.variant_count++];
}

void model_set_kernel(stencil_kernel *kernel) {
  model_variant(0)->kernel = kernel;
}

void model_set_results(stencil_combiner *combine, int64_t identity) {
  static int64_t identity_word;
  identity_word = identity;
  model.nest.flags |= STENCIL_ORDERED;
  model.nest.state_words = 1;
  model.nest.identity = &identity_word;
  model.nest.combine = combine;
}

int64_t *model_result(void) {
  return &model.words[model.nest.state_first];
}

int model_loop(int parent, int64_t count, int probe) {
  model.loops[model.nest.loop_count] =
      (struct stencil_loop){.parent = parent,
                            .depth = parent == STENCIL_NONE ? 0 : model.loops[parent].depth + 1,
                            .count = probe == STENCIL_NONE ? add_word(count) : STENCIL_NONE,
                            .probe = probe};
  return (int)model.nest.loop_count++;
}

struct stencil_access *model_access(int flags, int array, int64_t address, int size,
                                    const int64_t *strides) {
  enum { OFFSET = 24 };
  int index = (int)model.nest.access_count++;
  struct stencil_access *access = &model.accesses[index];
  *access = (struct stencil_access){.offset = OFFSET,
                                    .base = add_word(address - OFFSET),
                                    .size = size,
                                    .flags = flags,
                                    .loop = (int)model.nest.loop_count - 1,
                                    .array = array,
                                    .name = 2 * index};
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    access->strides[depth] = add_word(strides[depth]);
  model.nest.array_count = max64(model.nest.array_count, array + 1);
  return access;
}

void model_cell(int flags, int64_t address, int size) {
  ACCESS(flags | STENCIL_CELL, STENCIL_NONE, address, size, 0)->loop = STENCIL_NONE;
}

void model_private(int array, enum stencil_private_kind kind, int size) {
  model.privates[model.nest.private_count++] = (struct stencil_private){array, kind, size};
}

int model_probe(uint32_t mask, probe_function *function, int64_t parameter) {
  int probe = (int)model.nest.probe_count++;
  static const int32_t first_access[1]; // stands for every table, since those are no accesses here
  model.nest.sources = first_access;
  model.probes[probe].mask = mask;
  model.functions[probe] = function;
  *model_parameter(probe) = parameter;
  return probe;
}

static int64_t counter_sum(const int64_t *counters) {
  int64_t sum = 0;
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    sum += counters[depth];
  return sum;
}

static int64_t look_up(const int64_t *counters, int64_t table) {
  return ((const int64_t *)pointer_to(table))[counter_sum(counters)];
}

int model_table(int depth, const int64_t *table) {
  int probe = model_probe(1u << depth, look_up, (int64_t)table);
  model.probes[probe].source_count = true;
  return probe;
}

struct stencil_term *model_term(struct stencil_access *access, int probe, int64_t factor) {
  access->terms[access->term_count] =
      (struct stencil_term){.probe = probe, .factor = add_word(factor)};
  return &access->terms[access->term_count++];
}

void model_row(struct stencil_access *access, int probe) {
  model_term(access, probe, 1)->is_row = true;
}

void model_guard(struct stencil_access *access, int probe) {
  access->flags &= ~STENCIL_ALWAYS;
  access->guards[access->guard_count++] = probe;
}

static uint64_t hash_point(const int64_t *counters, uint64_t seed) {
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    seed = seed * 1000003 + (uint64_t)counters[depth];
  return mix(seed, 0);
}

// The values of random terms and counts are below this.
enum { VALUES = 7 };

static int64_t scrambled(const int64_t *counters, int64_t parameter) {
  return (int64_t)(hash_point(counters, parameter) % VALUES);
}
static int64_t from_memory(const int64_t *counters, int64_t parameter) {
  return scrambled(counters, parameter ^ (int64_t)model.memory);
}
static int64_t rotated(const int64_t *counters, int64_t parameter) {
  return (counter_sum(counters) * (parameter % 3 + 1) + parameter) % VALUES;
}
static int64_t clamped(const int64_t *counters, int64_t parameter) {
  return min64(max64(counter_sum(counters) - parameter % 3, 0), VALUES - 1);
}
static int64_t with_holes(const int64_t *counters, int64_t parameter) {
  return scrambled(counters, parameter) < 2 ? STENCIL_ABSENT : rotated(counters, parameter);
}
static int64_t one_colour(const int64_t *counters, int64_t parameter) {
  return (counter_sum(counters) + parameter) % (2 + parameter / 2 % 2) ? STENCIL_ABSENT : 0;
}
static int64_t one_corner(const int64_t *counters, int64_t parameter) {
  return (counter_sum(counters) < parameter % 5) == parameter / 5 % 2 ? STENCIL_ABSENT : 0;
}

static uint32_t random_mask(int loop) {
  return (uint32_t)between(0, (2 << model.loops[loop].depth) - 1);
}

static int random_value(int loop, bool may_be_absent) {
  probe_function *const kinds[] = {scrambled, from_memory, rotated, clamped, with_holes};
  probe_function *kind = kinds[between(0, LENGTH(kinds) - 1 - !may_be_absent)];
  int probe = model_probe(random_mask(loop), kind, between(0, 999));
  model.probes[probe].source_count = kind == from_memory;
  return probe;
}

static void add_random_guards(struct stencil_access *access) {
  probe_function *const kinds[] = {one_colour, one_corner, with_holes};
  for (uint32_t used = 0; access->guard_count < 2 && one_in(3);) {
    uint32_t mask = random_mask(access->loop) & ~used;
    used |= mask;
    model_guard(access, model_probe(mask, kinds[between(0, 2)], between(0, 999)));
  }
}

static void add_random_terms(struct stencil_access *access, const int64_t *grid) {
  while (access->term_count < 2 && one_in(4)) {
    // A term often takes the place of a counter, as a row pointer or an index table does.
    int64_t depth = between(0, model.loops[access->loop].depth);
    int probe =
        one_in(5) ? STENCIL_NONE : random_value(access->loop, !(access->flags & STENCIL_ALWAYS));
    struct stencil_term *term = model_term(access, probe, grid[depth]);
    term->ranged = probe == STENCIL_NONE || one_in(2);
    term->high = VALUES - 1;
    if (one_in(3))
      continue;
    model.words[access->strides[depth]] = 0;
    if (probe != STENCIL_NONE)
      model.probes[probe].mask = 1u << depth;
  }
}

static void add_random_access(const int64_t *grid, int size) {
  int flags = model.nest.access_count == 0 || one_in(3) ? STENCIL_WRITE : STENCIL_READ;
  flags |= one_in(4) ? STENCIL_READ : 0;
  flags |= flags == STENCIL_READ && one_in(8) ? STENCIL_FROZEN : 0;
  int64_t address = (int64_t)model_arena + MODEL_ARENA_BYTES / 2, strides[STENCIL_MAX_DEPTH] = {0};
  for (int depth = 0; depth < 3; depth++) {
    strides[depth] = one_in(10) ? between(-40, 40) : grid[depth];
    address += one_in(3) ? between(-2, 2) * grid[depth] : 0;
  }
  address += one_in(3) ? between(-1000, 1000) : 0;
  struct stencil_access *access = model_access(flags | STENCIL_ALWAYS, (int)between(0, 2), address,
                                               one_in(6) ? (int)between(1, 8) : size, strides);
  if (one_in(4))
    access->loop = (int)between(model.nest.band - 1, model.nest.loop_count - 1);
  bool sometimes = model.depends_on_data[access - model.accesses] = one_in(5);
  for (int loop = access->loop; loop != STENCIL_NONE; loop = model.loops[loop].parent)
    sometimes |= model.loops[loop].probe != STENCIL_NONE;
  if (sometimes)
    access->flags &= ~STENCIL_ALWAYS;
  add_random_guards(access);
  add_random_terms(access, grid);
}

void model_randomise(void) {
  int64_t band = between(1, 3);
  NEST(between(1, 5), band > 1 ? between(1, 5) : 0, band > 2 ? between(1, 4) : 0);
  if (band == 2 && one_in(3))
    model_make_wavefront();
  else
    model_shuffle_order();
  for (int i = 0; band < 3 && i < 2 && one_in(2); i++) {
    int parent = (int)between(band - 1, model.nest.loop_count - 1);
    if (model.loops[parent].depth == 2)
      continue;
    int probe = one_in(2) ? random_value(parent, true) : STENCIL_NONE;
    model.loops[model_loop(parent, between(0, 4), probe)].parallel = one_in(2);
  }

  int size = 1 << between(0, 2);
  int64_t grid[3];
  for (int64_t depth = 2, pitch = size * between(1, 2); depth >= 0; depth--) {
    grid[depth] = one_in(5) ? -pitch : pitch;
    pitch *= between(3, 6);
  }
  for (int64_t left = between(1, 3); left > 0; left--)
    add_random_access(grid, size);
  if (one_in(8))
    model_cell(one_in(2) ? STENCIL_READ : STENCIL_WRITE,
               (int64_t)model_arena + MODEL_ARENA_BYTES / 2 + between(-60, 60), 4);
}

void model_start_launch(void) {
  legality_release(&model.launch);
  model.launch = (struct launch){.nest = &model.nest, .words = model.words, .work = 1 << 30};
  model.inspected = 0;
}

bool model_check(enum precision precision) {
  model_start_launch();
  return legality_check(&model.launch, precision);
}

bool model_refuses(const char *reason) {
  bool refused = !model_check(VIEW_ROUGH);
  if (refused)
    assert_string_equal(model.launch.reason, reason);
  return refused;
}

// Returns whether the access happens.
static bool find_address(struct event *event) {
  const struct stencil_access *access = event->access;
  int64_t index = access - model.accesses;
  if (model.depends_on_data[index] && hash_point(event->counters, index) % 3 == 0)
    return false;
  for (int i = 0; i < access->guard_count; i++)
    if (evaluate(access->guards[i], event->counters) == STENCIL_ABSENT)
      return false;
  event->address = model.words[access->base] + access->offset;
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    event->address += model.words[access->strides[depth]] * event->counters[depth];
  for (int i = 0; i < access->term_count; i++) {
    const struct stencil_term *term = &access->terms[i];
    int64_t value =
        term->probe != STENCIL_NONE
            ? evaluate(term->probe, event->counters)
            : term->low + (int64_t)(hash_point(event->counters, i) % (term->high - term->low + 1));
    if (value == STENCIL_ABSENT)
      return false;
    event->address += model.words[term->factor] * value;
  }
  return true;
}

static void visit_body(int loop, struct event *event, event_visitor *visit, void *context) {
  for (int i = 0; i < model.nest.access_count; i++) {
    event->access = &model.accesses[i];
    if (event->access->loop == loop && find_address(event))
      visit(event, context);
  }
  for (int index = (int)model.nest.band; index < model.nest.loop_count; index++) {
    const struct stencil_loop *child = &model.loops[index];
    if (child->parent != loop)
      continue;
    int64_t count = child->probe == STENCIL_NONE ? model.words[child->count]
                                                 : evaluate(child->probe, event->counters);
    for (int64_t *counter = &event->counters[child->depth]; *counter < count; ++*counter)
      visit_body(index, event, visit, context);
    event->counters[child->depth] = 0;
  }
}

void model_visit_point(const int64_t *counters, event_visitor *visit, void *context) {
  struct event event = {0};
  memcpy(event.counters, counters, (size_t)model.nest.band * sizeof *counters);
  visit_body((int)model.nest.band - 1, &event, visit, context);
}

bool model_next_point(const int64_t *first, const int64_t *end, int64_t *counters) {
  for (int64_t place = model.nest.band - 1; place >= 0; place--) {
    int64_t depth = model.nest.order[place];
    if (++counters[depth] < end[depth])
      return true;
    counters[depth] = first[depth];
  }
  return false;
}

static bool next_original_point(int64_t *counters) {
  for (int64_t depth = model.nest.band - 1; depth >= 0; depth--) {
    if (++counters[depth] < model.words[model.loops[depth].count])
      return true;
    counters[depth] = 0;
  }
  return false;
}

static struct event events[MAX_EVENTS];

static void record(const struct event *event, void *context) {
  int *count = context;
  CHECK(*count < MAX_EVENTS);
  events[(*count)++] = *event;
}

const struct event *model_events(int *count) {
  *count = 0;
  int64_t counters[STENCIL_MAX_DEPTH] = {0};
  visit_body(STENCIL_NONE, &(struct event){0}, record, count); // the cells
  do
    model_visit_point(counters, record, count);
  while (next_original_point(counters));
  return events;
}

struct point {
  uint64_t hash;
  const int64_t *shifts;
};

static void execute(const struct event *event, void *context) {
  struct point *point = context;
  const struct stencil_access *access = event->access;
  char *memory = pointer_to(event->address + (point->shifts ? point->shifts[access->array] : 0));
  uint64_t value = 0;
  if (access->flags & STENCIL_READ)
    memcpy(&value, memory, (size_t)access->size);
  point->hash = mix(point->hash, value);
  if (access->flags & STENCIL_WRITE)
    memcpy(memory, &point->hash, (size_t)access->size);
}

void model_run_point(const int64_t *counters, const int64_t *shifts) {
  model_visit_point(counters, execute, &(struct point){hash_point(counters, 0), shifts});
}

void model_run_original(void) {
  int64_t counters[STENCIL_MAX_DEPTH] = {0};
  do
    model_run_point(counters, NULL);
  while (next_original_point(counters));
}
