// The `targets` flag:  list = "none" | target {"," target};  target = name [":" chip].
#include "targets/target_list.h"

#include "targets/gpu/job.h"

#include <stdio.h>
#include <string.h>

extern const struct backend nvptx_backend, amdgpu_backend, spirv_backend;

static const struct backend *const backends[] = {
    [STENCIL_PTX] = &nvptx_backend,
    [STENCIL_HSACO] = &amdgpu_backend,
    [STENCIL_SPIRV] = &spirv_backend,
};

enum { BACKEND_COUNT = sizeof backends / sizeof *backends };

static bool spells(const char *text, size_t length, const char *word) {
  return strlen(word) == length && memcmp(text, word, length) == 0;
}

static const struct chip *find_chip(const struct backend *backend, const char *text,
                                    size_t length) {
  for (const struct chip *chip = backend->chips; chip->name; chip++)
    if (spells(text, length, chip->name))
      return chip;
  return NULL;
}

static bool add_chip(struct gpu_target_list *list, enum stencil_image_kind kind,
                     const struct chip *chip, char error[GPU_MESSAGE_SIZE]) {
  for (unsigned i = 0; i < list->count; i++)
    if (list->items[i].chip == chip)
      return true;
  if (list->count == GPU_MAX_TARGETS) {
    snprintf(error, GPU_MESSAGE_SIZE, "more than %d chips are named", GPU_MAX_TARGETS);
    return false;
  }
  list->items[list->count++] =
      (struct gpu_target){.kind = kind, .backend = backends[kind], .chip = chip};
  return true;
}

static bool add_default_chips(struct gpu_target_list *list, enum stencil_image_kind kind,
                              char error[GPU_MESSAGE_SIZE]) {
  for (const struct chip *chip = backends[kind]->chips; chip->name; chip++)
    if (chip->is_default && !add_chip(list, kind, chip, error))
      return false;
  return true;
}

static bool add_named_chip(struct gpu_target_list *list, enum stencil_image_kind kind,
                           const char *text, int length, char error[GPU_MESSAGE_SIZE]) {
  const struct backend *backend = backends[kind];
  const struct chip *chip = find_chip(backend, text, length), *example = backend->chips;
  if (chip && length)
    return add_chip(list, kind, chip, error);
  example += !*example->name;
  snprintf(error, GPU_MESSAGE_SIZE, "unknown %s chip '%.*s'; expected one such as '%s'",
           backend->name, length, text, example->name);
  return false;
}

static bool parse_target(struct gpu_target_list *list, const char *text, int length,
                         char error[GPU_MESSAGE_SIZE]) {
  int name_length = strcspn(text, ":,");
  for (enum stencil_image_kind kind = STENCIL_PTX; kind < BACKEND_COUNT; kind++) {
    if (!spells(text, name_length, backends[kind]->name))
      continue;
    if (name_length == length)
      return add_default_chips(list, kind, error);
    return add_named_chip(list, kind, text + name_length + 1, length - name_length - 1, error);
  }
  if (spells(text, length, "none"))
    snprintf(error, GPU_MESSAGE_SIZE, "'none' cannot be combined with other targets");
  else
    snprintf(error, GPU_MESSAGE_SIZE,
             "unknown target '%.*s'; expected nvptx[:sm_NN], amdgpu[:gfxNNN], spirv or none",
             length, text);
  return false;
}

bool target_list_parse(const char *text, struct gpu_target_list *list,
                       char error[GPU_MESSAGE_SIZE]) {
  list->count = 0;
  if (text && strcmp(text, "none") == 0)
    return true;
  for (const char *at = text ? text : "nvptx,amdgpu,spirv";; at++) {
    int length = strcspn(at, ",");
    if (!parse_target(list, at, length, error))
      return false;
    at += length;
    if (!*at)
      break;
  }
  for (unsigned i = 0; i < list->count; i++)
    list->items[i].named = text != NULL;
  return true;
}
