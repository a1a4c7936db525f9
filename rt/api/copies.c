// No symbol is sure to be visible between libraries, so each copy has ELF notes that give the
// distance to a function: one named for the version, to its leader's `join`, and one to `answer`.
// Every version must keep the second, and that function's type, as they are.
#include "rt/api/copies.h"

#include "rt/abi/nest.h"
#include "rt/api/exports.h"
#include "rt/api/leader.h"
#include "rt/base/affinity.h"
#include "rt/base/process.h"
#include "rt/base/signals.h"
#include "rt/site/site.h"

#include <link.h>
#include <stdatomic.h>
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

enum { MOST_RIVALS = 64 };

typedef void releaser(void);
typedef releaser *answerer(void);

static atomic_bool in_use, has_rivals;

struct search {
  const char *name;
  // Returns whether the search is over.
  bool (*visit)(struct search *search, uintptr_t function);
  struct follower *follower;
  int least_parts, count;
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

// No library is unmapped during a search.
static bool try_leader(struct search *search, uintptr_t function) {
  return ((leader_joiner *)function)(search->follower, search->least_parts);
}

void copies_find_leader(struct follower *follower) {
  struct search search = {.name = STENCIL_PREFIX, .visit = try_leader, .follower = follower};
  for (search.least_parts = STENCIL_PARTS; !follower->leader && search.least_parts--;)
    dl_iterate_phdr(read_object, &search);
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

static bool ask_rival(struct search *search, uintptr_t function) {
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
