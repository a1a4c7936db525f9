// What an instruction of host code does to memory that a queued launch or a GPU may hold.
#ifndef STENCIL_PASSES_HOST_EFFECTS_H
#define STENCIL_PASSES_HOST_EFFECTS_H

#include "passes/support/builder.h"
#include "passes/support/call_graph.h"

// On a function that the passes made, which synchronises by itself; and on their variables and
// fences.
#define OWN_MARK "stencil.own"

// On the one that launches a site.
#define LAUNCHER_MARK "stencil.launcher"

// What the name of a nest's struct stencil_site starts with.
#define SITE_VARIABLE "stencil.site"

enum effect {
  EFFECT_NONE,
  EFFECT_ACCESS,  // a plain load or store
  EFFECT_COPY,    // memcpy, memmove or memset
  EFFECT_LIBRARY, // a call of math.h: none but on errno, unless the function is the program's own
  EFFECT_KNOWN,   // a call that support/library.h describes; at run time it may prove opaque
  EFFECT_CALL,    // of a function of this file, which has a summary
  EFFECT_RUNTIME, // a marker, a launch site or a directive
  EFFECT_OPAQUE
};

// Of a function and all that it calls.
struct summary {
  bool touches, writes; // memory other than its own variables; a loop counts as a touch
  bool calls_library;
  bool loud; // it may launch, or do something opaque
};

// Starts zeroed but for the arena. It remembers its answers, so they are about the code as it was
// at the first question.
struct effects {
  struct arena *arena;
  struct call_walk walk;
  struct map summaries, variables;
};

enum effect effect_of(struct effects *effects, LLVMValueRef instruction);
// Of any instruction.
struct summary effects_summary(struct effects *effects, LLVMValueRef instruction);

// False for a constant, and for a variable that neither a nest nor a queued store can reach.
bool effects_is_shared(struct effects *effects, LLVMValueRef pointer);

#endif
