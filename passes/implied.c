// A scout goes first, since a region changes its function even if it turns out to have no nest.
#include "passes/implied.h"

#include "passes/host/other_files.h"
#include "passes/placement.h"
#include "passes/support/enclose.h"
#include "passes/support/marker.h"

static void enclose_named(LLVMModuleRef module, const struct pipeline_options *options) {
  struct scout scout;
  scout_start(&scout, module, options, true);
  EACH (function, scout.functions)
    if (search_has_nest(&scout.search, function))
      enclose_function(LLVMGetNamedFunction(module, ir_name(function)));
  scout_finish(&scout);
}

// Returns whether it has any.
static bool enclose_places(LLVMModuleRef module, struct placement placement) {
  LLVMValueRef function = LLVMGetNamedFunction(module, ir_name(placement.function));
  if (placement.is_whole) {
    enclose_function(function);
    return true;
  }
  bool any = false;
  EACH (verdict, placement.verdicts)
    EACH (place, verdict.places) {
      enclose_loop(function, location_line(place.location), location_column(place.location),
                   place.rank);
      any = true;
    }
  return any;
}

static void enclose_all(LLVMModuleRef module, const struct pipeline_options *options) {
  bool has_pragma = LLVMGetNamedFunction(module, MARKER_BEGIN), any = false;
  struct scout scout;
  scout_start(&scout, module, options, false);
  struct placements all = placement_find(&scout);
  EACH (placement, all.functions)
    any |= enclose_places(module, placement);
  EACH (function, all.no_steps)
    if (any && !has_pragma)
      ir_set_string_attribute(LLVMGetNamedFunction(module, ir_name(function)), NO_DOOR_MARK, "");
  scout_finish(&scout);
}

void implied_add_regions(LLVMModuleRef module, const struct pipeline_options *options) {
  if (options->name_count)
    enclose_named(module, options);
  if (options->names_all)
    enclose_all(module, options);
}
