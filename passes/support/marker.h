// How a region looks in IR: the plugin writes these calls, and the passes read and remove them.
//
//   int token __attribute__((cleanup(__stencil_region_end))) =
//       __stencil_region_begin(flags, condition, device, tile_count, reduction_count, ...);
//
// `flags` and the two counts are constants. `condition` is an int that is not zero unless an `if`
// clause is false, and `device` is a string or null. Then come `tile_count` constant ints, and for
// each reduction a constant int (an enum marker_operator), the address of its first byte and its
// length in bytes as a long. The call to begin has the debug location of the pragma, and the
// store of its result that of the statement.
//
// A data directive is a pair of the same shape, inside the region's if it is a clause, or one call:
//
//   int token __attribute__((cleanup(__stencil_directive_close))) =
//       __stencil_directive_open(kind, watch_jumps, ...);
//   __stencil_directive_alone(kind, 0, ...);
//
// `kind` is a constant enum stencil_directive, and `watch_jumps` a constant that asks for a longjmp
// to close the pair. The rest are the words of the sections, as pointers and longs.
#ifndef STENCIL_PASSES_SUPPORT_MARKER_H
#define STENCIL_PASSES_SUPPORT_MARKER_H

#include "rt/abi/directives.h"

#define MARKER_BEGIN "__stencil_region_begin"
#define MARKER_END "__stencil_region_end"
#define MARKER_OPEN "__stencil_directive_open"
#define MARKER_CLOSE "__stencil_directive_close"
#define MARKER_DIRECTIVE "__stencil_directive_alone"

enum marker_argument {
  MARKER_FLAGS,
  MARKER_CONDITION,
  MARKER_DEVICE,
  MARKER_TILE_COUNT,
  MARKER_REDUCTION_COUNT,
  MARKER_FIXED_ARGUMENTS
};

enum marker_flag {
  MARKER_HAS_IF = 1,
  MARKER_HAS_DEVICE = 2,
  MARKER_APPROX = 4,
  MARKER_INDEPENDENT = 8,
  MARKER_HAS_DATA = 16,
  MARKER_HAS_SCRATCH = 32
};

enum marker_directive_argument { MARKER_KIND, MARKER_WATCH_JUMPS, MARKER_FIRST_WORD };

// `-` is a sum. The other operators of OpenMP are exact without a clause, and are not passed on.
enum marker_operator { MARKER_SUM, MARKER_PRODUCT };

#endif
