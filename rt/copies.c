// No symbol is sure to be visible between libraries, so each copy has ELF notes that give the
// distance to a function: one named for the release, to its server, and one to `answer`. Every
// release must keep the second, and that function's type, as they are.
#include "rt/copies.h"

#include "rt/abi.h"
#include "rt/exports.h"
#include "rt/pin.h"
#include "rt/site.h"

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
// With priority zero they run before the library's own constructors, and after its destructors.
#define HOOK(array, function)                                                                      \
  SECTION("." array ".00000", "aw", array, ".balign 8\n.quad " STENCIL_PREFIX function "\n")
#define HIDDEN __attribute__((visibility("hidden")))

__asm__(SECTION(".note.stencil", "a", "note",
                NOTE(RIVAL_NOTE, "answer") NOTE(STENCIL_PREFIX, "serve")));
__asm__(HOOK("init_array", "load") HOOK("fini_array", "unload"));

enum { MOST_RIVALS = 64, MOST_LAST_CALLS = 8 };

typedef void releaser(void);
typedef releaser *answerer(void);

static atomic_bool in_use, has_rivals, is_unloading;
static void (*_Atomic last_calls[MOST_LAST_CALLS])(void);

struct search {
  const char *name;
  // Returns whether the search is over.
  bool (*visit)(struct search *search, uintptr_t function);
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

static bool take_first(struct search *search, uintptr_t function) {
  search->found[search->count++] = function;
  return true;
}

// The first copy stays the first, because it is never unloaded: workers, handlers and followers run
// its code until the process ends. Its first launch would be too late to see to that, for it may be
// in a destructor.
HIDDEN void __stencil_v2_load(void) {
  struct search search = {.name = STENCIL_PREFIX, .visit = take_first};
  dl_iterate_phdr(read_object, &search);
  if (!search.count || !exports_follow((server *)search.found[0]))
    pin_library(&in_use);
}

// A handler that is registered while destructors run is called after them all.
static void register_last_calls(void) {
  for (int i = 0; i < MOST_LAST_CALLS; i++) {
    void (*function)(void) = atomic_exchange(&last_calls[i], NULL);
    if (function && atexit(function) != 0)
      function();
  }
}

HIDDEN void __stencil_v2_unload(void) {
  exports_leave();
  is_unloading = true;
  register_last_calls();
}

void copies_call_last(void (*function)(void)) {
  static atomic_int count;
  last_calls[count++ % MOST_LAST_CALLS] = function;
  if (is_unloading)
    register_last_calls();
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
  in_use = true;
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
