// A path that is taken costs the whole nest its launch. So a loop whose path is part of its work is
// better refused: the loops inside it may then be nests, and else the user is told.
#include "passes/describe/foresight.h"

#include "passes/describe/cold_tests.h"
#include "passes/describe/slice.h"
#include "passes/normalise/cold_paths.h"
#include "passes/support/names.h"

// A search, or a loop that only checks, would be run by the inspector.
static bool has_other_work(const struct nest *nest) {
  EACH (access, nest->accesses)
    if (access->is_write)
      return true;
  EACH_PHI (phi, nest_root(nest)->header)
    if (phi != nest_root(nest)->counter)
      return true;
  return false;
}

// Between inner loops, a report of progress or a call for each row is no error.
static bool is_routine(struct nest *nest, LLVMValueRef marker) {
  const struct loop *loop = nest_loop_of(nest, block_of(marker));
  int kind = ir_tag(marker, COLD_TAG);
  if (!loop || !loop->children || kind == COLD_ENDS)
    return false;
  struct slice test = slice_of(nest, operand(marker, 0));
  condition_list guards = slice_conditions(nest, block_of(marker));
  EACH (guard, guards) {
    test.mask |= slice_of(nest, guard.value).mask;
    test.reads_memory |= slice_of(nest, guard.value).reads_memory;
  }
  return kind == COLD_CALLS || (test.mask && !test.reads_memory);
}

// The original may do arithmetic that only a path needs, and raise its flags, without taking the
// path.
bool foresight_check(struct nest *nest) {
  EACH (marker, nest->asserts)
    if (cold_paths_is_marker(marker) &&
        (nest->drops_flags || !slice_of(nest, operand(marker, 0)).inspectable ||
         !has_other_work(nest) || is_routine(nest, marker)))
      return cold_paths_refuse(nest, marker);
  return true;
}

bool foresight_check_updates(struct nest *nest) {
  EACH (marker, nest->asserts)
    if (cold_paths_is_marker(marker) && !cold_tests_hold(nest, marker))
      return cold_paths_refuse(nest, marker);
  return true;
}

// What goes to stdout, for some of the data, is more often a result than an error.
struct refusal foresight_warning(struct nest *nest) {
  EACH (marker, nest->asserts)
    if (ir_tag(marker, COLD_TAG) == COLD_LISTS && slice_of(nest, operand(marker, 0)).reads_memory)
      return (struct refusal){
          "call",
          arena_print(nest->arena,
                      "it runs as written whenever a point calls '%s'; print "
                      "after the loop if that is usual, and else to stderr",
                      names_demangle(nest->arena, cold_paths_callee(nest, marker))),
          LLVMInstructionGetDebugLoc(marker)};
  return (struct refusal){0};
}
