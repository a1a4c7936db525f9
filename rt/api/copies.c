// No symbol is sure to be visible between libraries, so each copy has ELF notes that give the
// distance to a function: one named for the version, to its leader's `join`, and one to `answer`.
// Every version must keep the second, and that function's type, as they are.
#include "rt/api/copies.h"

#include "rt/abi/nest.h"
#include "rt/api/exports.h"
#include "rt/api/leader.h"
#include "rt/base/affinity.h"
#include "rt/base/notes.h"
#include "rt/base/process.h"
#include "rt/base/signals.h"
#include "rt/site/site.h"

#include <stdatomic.h>

#define RIVAL_NOTE "stencil"
#define NOTE(name, function)                                                                       \
  ".balign 4\n.long 2f - 1f, 4, 1\n1: .asciz \"" name                                              \
  "\"\n2: .balign 4\n.long " STENCIL_PREFIX function " - .\n"
#define SECTION(name, flags, type, contents)                                                       \
  ".pushsection " name ", \"" flags "G\", @" type ", " STENCIL_PREFIX ", comdat\n" contents        \
  ".popsection\n"
#define HOOK(array, priority, function)                                                            \
  SECTION("." array priority, "aw", array, ".balign 8\n.quad " STENCIL_PREFIX function "\n")
#define HIDDEN __attribute__((visibility("hidden")))

__asm__(SECTION(".note.stencil", "a", "note",
                NOTE(RIVAL_NOTE, "answer") NOTE(STENCIL_PREFIX, "join")));
// With priority zero they run before the library's own constructors, and after its destructors.
__asm__(HOOK("init_array", ".00000", "load") HOOK("fini_array", ".00000", "unload"));
// With none this runs before the C library calls the library's exit handlers for dlclose.
__asm__(HOOK("fini_array", "", "start_unloading"));

enum { MOST_RIVALS = 64 };

typedef void releaser(void);
typedef releaser *answerer(void);

static atomic_bool in_use, has_rivals;

struct search {
  struct follower *follower;
  int least_parts, count;
  uintptr_t found[MOST_RIVALS];
};

static uintptr_t function_at(const char *distance) {
  return (uintptr_t)distance + (uintptr_t)*(const int32_t *)distance;
}

static bool try_leader(void *context, const char *note) {
  const struct search *search = context;
  return ((leader_joiner *)function_at(note))(search->follower, search->least_parts);
}

void copies_find_leader(struct follower *follower) {
  struct search search = {.follower = follower};
  for (search.least_parts = STENCIL_PARTS + 1; !follower->leader && search.least_parts--;)
    notes_search(STENCIL_PREFIX, try_leader, &search);
  if (!follower->leader) // the link has dropped the notes
    __stencil_runtime_join(follower, 0);
}

// The dynamic linker calls this when it relocates, before any library's constructor.
static void (*resolve_load(void))(void) {
  affinity_note_start();
  return exports_follow;
}
HIDDEN __attribute__((ifunc("resolve_load"))) void __stencil_runtime_load(void);

void __cxa_finalize(void *library);
extern HIDDEN void *__dso_handle;

HIDDEN void __stencil_runtime_start_unloading(void) {
  process_start_unloading();
}

HIDDEN void __stencil_runtime_unload(void) {
  if (process_is_exiting()) {
    process_make_last_calls();
    return;
  }
  exports_leave();
  leader_retire();
  __cxa_finalize(__dso_handle); // for the handlers that a launch in a destructor has registered
}

static void release_everything(void) {
  __stencil_runtime_release(STENCIL_EVERYTHING);
}

// Returns null if this copy has served no call.
HIDDEN releaser *__stencil_runtime_answer(void) {
  if (!in_use)
    return NULL;
  has_rivals = true;
  return release_everything;
}

static bool ask_rival(void *context, const char *note) {
  struct search *search = context;
  uintptr_t function = function_at(note);
  releaser *release =
      function == (uintptr_t)__stencil_runtime_answer ? NULL : ((answerer *)function)();
  if (release && search->count < MOST_RIVALS)
    search->found[search->count++] = (uintptr_t)release;
  return false;
}

__attribute__((noinline)) static void greet(void) {
  signals_hold();
  if (!atomic_exchange(&in_use, true))
    process_watch_exit();
  struct search search = {0};
  shared_lock(); // lest a fork leave its child the loader's lock
  notes_search(RIVAL_NOTE, ask_rival, &search);
  shared_unlock();
  for (int i = 0; i < search.count; i++) {
    has_rivals = true;
    ((releaser *)search.found[i])();
  }
}

void copies_greet_rivals(void) {
  static __thread bool greeted;
  if (!greeted) {
    greeted = true;
    greet();
  }
}

bool copies_have_rivals(void) {
  return has_rivals;
}
