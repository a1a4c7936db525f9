// No symbol is sure to be visible between libraries, so each copy has ELF notes that give the
// distance to a function: one named for the release, to its leader's `join`, and one to `answer`.
// Every release must keep the second, and that function's type, as they are.
#include "rt/api/copies.h"

#include "rt/abi/nest.h"
#include "rt/api/exports.h"
#include "rt/api/leader.h"
#include "rt/base/affinity.h"
#include "rt/base/pin.h"
#include "rt/base/signals.h"
#include "rt/site/site.h"

#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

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

enum { MOST_RIVALS = 64, MOST_LAST_CALLS = 8 };

typedef void releaser(void);
typedef releaser *answerer(void);

static atomic_bool in_use, has_rivals, is_unloading, is_past_destructors, stays;
static void (*_Atomic last_calls[MOST_LAST_CALLS])(void);

struct search {
  const char *name;
  // Returns whether the search is over.
  bool (*visit)(struct search *search, uintptr_t function);
  struct follower *follower;
  int count;
  uintptr_t found[MOST_RIVALS];
};

static bool read_notes(struct search *search, const char *at, const char *end, size_t alignment) {
  while (at + sizeof(ElfW(Nhdr)) <= end) {
    const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
    const char *value = at + ((sizeof *note + note->n_namesz + alignment - 1) & -alignment);
    at = value + ((note->n_descsz + alignment - 1) & -alignment);
    if (at <= end && note->n_namesz == strlen(search->name) + 1 &&
        note->n_descsz == sizeof(int32_t) && !memcmp(note + 1, search->name, note->n_namesz) &&
        search->visit(search, (uintptr_t)value + (uintptr_t)*(const int32_t *)value))
      return true;
  }
  return false;
}

static int read_object(struct dl_phdr_info *object, size_t size, void *search) {
  (void)size;
  for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
       part++) {
    const char *start = (const char *)(object->dlpi_addr + part->p_vaddr);
    if (part->p_type == PT_NOTE &&
        read_notes(search, start, start + part->p_memsz, part->p_align == 8 ? 8 : 4))
      return 1;
  }
  return 0;
}

static struct {
  uintptr_t low, high;
  bool is_program;
} own;

// The program comes first.
static int find_own(struct dl_phdr_info *object, size_t size, void *is_first) {
  (void)size;
  uintptr_t low = UINTPTR_MAX, high = 0;
  for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
       part++)
    if (part->p_type == PT_LOAD) {
      low = low < UINTPTR_MAX ? low : object->dlpi_addr + part->p_vaddr;
      high = object->dlpi_addr + part->p_vaddr + part->p_memsz;
    }
  bool found = low <= (uintptr_t)&own && (uintptr_t)&own < high;
  if (found)
    own = (typeof(own)){low, high, *(bool *)is_first};
  *(bool *)is_first = false;
  return found;
}

static void locate(void) {
  if (!own.high)
    dl_iterate_phdr(find_own, &(bool){true});
}

bool copies_is_program(void) {
  locate();
  return own.is_program;
}

bool copies_has_address(const void *address) {
  locate();
  return own.low <= (uintptr_t)address && (uintptr_t)address < own.high;
}

// No library is unmapped during a search.
static bool try_leader(struct search *search, uintptr_t function) {
  return ((leader_joiner *)function)(search->follower);
}

void copies_find_leader(struct follower *follower) {
  dl_iterate_phdr(
      read_object,
      &(struct search){.name = STENCIL_PREFIX, .visit = try_leader, .follower = follower});
  if (!follower->leader) // the link has dropped the notes
    __stencil_v2_join(follower);
}

// The dynamic linker calls this when it relocates, before any library's constructor.
static void (*resolve_load(void))(void) {
  affinity_note_start();
  return exports_follow;
}
HIDDEN __attribute__((ifunc("resolve_load"))) void __stencil_v2_load(void);

// Destructors run for exit as for dlclose, but then after the exit handlers. From there on other
// libraries may still launch, and a dlclose must not take the code from under them.
static void stay_for_exit(void) {
  if (is_unloading)
    return;
  pin_library(&own);
  stays = true;
}

bool copies_is_exiting(void) {
  return stays || (is_unloading && copies_is_program());
}

HIDDEN void __stencil_v2_start_unloading(void) {
  is_unloading = true;
}

// A handler that is registered while destructors run at exit is called after them all.
static void make_last_calls(bool at_once) {
  for (int i = 0; i < MOST_LAST_CALLS; i++) {
    void (*function)(void) = atomic_exchange(&last_calls[i], NULL);
    if (function && (at_once || atexit(function) != 0))
      function();
  }
}

void copies_make_last_calls(void) {
  make_last_calls(true);
}

void __cxa_finalize(void *library);
extern HIDDEN void *__dso_handle;

HIDDEN void __stencil_v2_unload(void) {
  if (copies_is_exiting()) {
    is_past_destructors = true;
    make_last_calls(false);
    return;
  }
  exports_leave(own.low, own.high);
  leader_retire();
  __cxa_finalize(__dso_handle); // for the handlers that a launch in a destructor has registered
}

void copies_call_last(void (*function)(void)) {
  static atomic_int count;
  last_calls[count++ % MOST_LAST_CALLS] = function;
  if (is_past_destructors)
    make_last_calls(false);
}

static void release_everything(void) {
  __stencil_v2_release(STENCIL_EVERYTHING);
}

// Returns null if this copy has served no call.
HIDDEN releaser *__stencil_v2_answer(void) {
  if (!in_use)
    return NULL;
  has_rivals = true;
  return release_everything;
}

static bool ask_rival(struct search *search, uintptr_t function) {
  releaser *release = function == (uintptr_t)__stencil_v2_answer ? NULL : ((answerer *)function)();
  if (release && search->count < MOST_RIVALS)
    search->found[search->count++] = (uintptr_t)release;
  return false;
}

__attribute__((noinline)) static void greet(void) {
  signals_hold();
  if (!atomic_exchange(&in_use, true) && !copies_is_program())
    atexit(stay_for_exit);
  struct search search = {.name = RIVAL_NOTE, .visit = ask_rival};
  shared_lock(); // lest a fork leave its child the loader's lock
  dl_iterate_phdr(read_object, &search);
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
