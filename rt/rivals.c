// No symbol is sure to be visible between them, so each runtime has an ELF note that gives the
// distance to its `answer`. Every release must keep the note, and the function's type, as they are.
#include "rt/rivals.h"

#include "rt/abi.h"
#include "rt/pin.h"
#include "rt/site.h"

#include <link.h>
#include <stdatomic.h>
#include <string.h>

#define NOTE_NAME "stencil"
enum { MOST_RIVALS = 256 };

typedef void releaser(void);
typedef releaser *answerer(void);

static atomic_bool in_use, has_rivals;

static void release_everything(void) {
  __stencil_v1_release(STENCIL_EVERYTHING);
}

// Returns null if this runtime has not been used, or only ever through another copy of itself.
__attribute__((visibility("hidden"))) releaser *__stencil_v1_answer(void) {
  if (!in_use)
    return NULL;
  has_rivals = true;
  return release_everything;
}

__asm__(".pushsection .note.stencil, \"aG\", @note, " STENCIL_PREFIX ", comdat\n"
        ".balign 4\n"
        ".long 8, 4, 1\n"
        ".asciz \"" NOTE_NAME "\"\n"
        ".long " STENCIL_PREFIX "answer - .\n"
        ".popsection");

struct found {
  int count;
  releaser *releasers[MOST_RIVALS];
};

static void read_notes(struct found *found, const char *at, const char *end, size_t alignment) {
  while (at + sizeof(ElfW(Nhdr)) <= end) {
    const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
    const char *value = at + ((sizeof *note + note->n_namesz + alignment - 1) & -alignment);
    at = value + ((note->n_descsz + alignment - 1) & -alignment);
    if (at > end || note->n_namesz != sizeof NOTE_NAME || note->n_descsz != sizeof(int32_t) ||
        memcmp(note + 1, NOTE_NAME, sizeof NOTE_NAME) != 0)
      continue;
    answerer *answer = (answerer *)(uintptr_t)(value + *(const int32_t *)value);
    releaser *release = answer == __stencil_v1_answer ? NULL : answer();
    if (release && found->count < MOST_RIVALS)
      found->releasers[found->count++] = release;
  }
}

static int read_object(struct dl_phdr_info *object, size_t size, void *found) {
  (void)size;
  for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
       part++) {
    const char *start = (const char *)(object->dlpi_addr + part->p_vaddr);
    if (part->p_type == PT_NOTE)
      read_notes(found, start, start + part->p_memsz, part->p_align == 8 ? 8 : 4);
  }
  return 0;
}

void rivals_greet(void) {
  static __thread bool greeted;
  if (greeted)
    return;
  greeted = true;
  if (!in_use)
    pin_library(&in_use); // workers, handlers and rivals run this code until the process ends
  in_use = true;
  struct found found = {0};
  shared_lock(); // lest a fork leave its child the loader's lock
  dl_iterate_phdr(read_object, &found);
  shared_unlock();
  for (int i = 0; i < found.count; i++) {
    has_rivals = true;
    found.releasers[i]();
  }
}

bool rivals_exist(void) {
  return has_rivals;
}
