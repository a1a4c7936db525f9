#include "rt/base/notes.h"

#include <link.h>
#include <string.h>

struct search {
  const char *name;
  bool (*visit)(void *context, const char *value);
  void *context;
};

static bool read_notes(struct search *search, const char *at, const char *end, size_t alignment) {
  while (at + sizeof(ElfW(Nhdr)) <= end) {
    const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
    const char *value = at + ((sizeof *note + note->n_namesz + alignment - 1) & -alignment);
    at = value + ((note->n_descsz + alignment - 1) & -alignment);
    if (at <= end && note->n_namesz == strlen(search->name) + 1 && note->n_descsz &&
        !memcmp(note + 1, search->name, note->n_namesz) && search->visit(search->context, value))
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

void notes_search(const char *name, bool (*visit)(void *context, const char *value),
                  void *context) {
  dl_iterate_phdr(read_object, &(struct search){name, visit, context});
}
