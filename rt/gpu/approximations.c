#include "rt/gpu/approximations.h"

bool approximations_are_linked(void) {
  return true;
}
