#include "passes/survey.h"

#include "passes/placement.h"
#include "passes/support/hotness.h"
#include "passes/support/names.h"

#include <stdlib.h>

struct entry {
  const struct placement *placement;
  const struct verdict *verdict;
  int order;
};

static int hottest_first(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  if (a->verdict->hotness != b->verdict->hotness)
    return a->verdict->hotness > b->verdict->hotness ? -1 : 1;
  unsigned lines[] = {location_line(a->verdict->location), location_line(b->verdict->location)};
  return lines[0] != lines[1] ? lines[0] < lines[1] ? -1 : 1 : a->order - b->order;
}

static const char *say_gain(struct arena *arena, struct place place) {
  if (place.nest && place.nest->wavefront)
    return "would run as a wavefront";
  if (place.nest)
    return arena_print(arena, "would run as a nest with %d parallel loop%s", place.nest->grid,
                       place.nest->grid == 1 ? "" : "s");
  if (place.step)
    return arena_print(arena, "looks like a time loop, which gains if '%s' has a pragma too",
                       names_demangle(arena, ir_name(place.step)));
  return "repeats nests, which can then run together";
}

static const char *say_obstacle(struct arena *arena, const struct verdict *verdict) {
  static const char *const reasons[] = {
      [WORTH_KERNELS] = "its loops do too little work to repay a launch",
      [WORTH_TOO_SMALL] = "it does too little work to repay a launch",
      [WORTH_ONLY_COPIES] = "it only copies or fills a row, which gains only within a time loop",
      [WORTH_SEEMS_SHORT] =
          "the loops around it, beside it or in its callers suggest that it is short",
      [WORTH_FALLS_BACK] = "it prints under a test of its data, and would then run as written"};
  struct refusal refusal = verdict->refusal;
  if (refusal.name)
    return arena_print(arena, "%s [%s]", refusal.message, refusal.name);
  return refusal.message ? refusal.message : reasons[verdict->worth];
}

static const char *say_places(struct arena *arena, struct entry entry) {
  const struct verdict *verdict = entry.verdict;
  LLVMValueRef function = entry.placement->function;
  struct place first = verdict->places.count ? verdict->places.items[0] : (struct place){0};
  if (entry.placement->is_whole)
    return arena_print(arena, "the function '%s', on line %u: this loop %s",
                       names_demangle(arena, ir_name(function)),
                       LLVMDISubprogramGetLine(LLVMGetSubprogram(function)),
                       first.location ? say_gain(arena, first) : "would run with the others");
  if (first.location == verdict->location)
    return arena_print(arena, "this loop: it %s", say_gain(arena, first));
  const char *text = NULL;
  EACH (place, verdict->places)
    APPEND(arena, text, "%sthe loop on line %u, which %s", place_at ? ", and before " : "",
           location_line(place.location), say_gain(arena, place));
  return APPEND(arena, text, "; this one stays on the host: %s", say_obstacle(arena, verdict));
}

void survey_run(LLVMModuleRef module, const struct pipeline_options *options) {
  struct scout scout;
  scout_start(&scout, module, options, false);
  struct arena *arena = &scout.search.arena;
  struct placements all = placement_find(&scout);
  LIST(struct entry) entries = {0};
  EACH (placement, all.functions)
    for (int i = 0; i < placement.verdicts.count; i++)
      PUSH(arena, entries,
           {&all.functions.items[placement_at], &placement.verdicts.items[i], entries.count});
  if (entries.count)
    qsort(entries.items, (size_t)entries.count, sizeof *entries.items, hottest_first);
  EACH (entry, entries) {
    bool gains = entry.placement->is_whole || entry.verdict->places.count;
    const char *message = gains ? arena_print(arena, "survey: put '#pragma stencil' before %s",
                                              say_places(arena, entry))
                                : arena_print(arena, "survey: leave this loop: %s",
                                              say_obstacle(arena, entry.verdict));
    if (!gains && entry.verdict->doubted)
      APPEND(arena, message, "; a pragma would take the loop on line %u, but that seems short",
             location_line(entry.verdict->doubted));
    hotness_remark(entry.placement->function, entry.verdict->location, entry.verdict->hotness,
                   gains ? "stencil-survey-gains" : "stencil-survey-stays", message);
  }
  scout_finish(&scout);
}
