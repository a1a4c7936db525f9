// How a region looks in IR: the plugin writes these calls, and the passes read and remove them.
//
//   int token __attribute__((cleanup(__stencil_region_end))) =
//       __stencil_region_begin(flags, condition, device, tile_count, reduction_count, ...);
//
// `flags` and the two counts are constants. `condition` is an int that is not zero unless an `if`
// clause is false, and `device` is a string or null. Then come `tile_count` constant ints, and for
// each reduction a constant int (an enum marker_operator), the address of its first byte and its
// length in bytes as a long. The call to begin has the debug location of the pragma.
#ifndef STENCIL_PASSES_MARKER_H
#define STENCIL_PASSES_MARKER_H

#define MARKER_BEGIN "__stencil_region_begin"
#define MARKER_END "__stencil_region_end"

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
  MARKER_INDEPENDENT = 8
};

// `-` is a sum. The other operators of OpenMP are exact without a clause, and are not passed on.
enum marker_operator { MARKER_SUM, MARKER_PRODUCT };

#endif
