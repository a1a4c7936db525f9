// The `targets` flag:  list = "none" | target {"," target};  target = name [":" chip].
#include "targets/target_list.h"

#include "targets/gpu/job.h"
#include "targets/ir/bindings.h"

#include <stdio.h>
#include <string.h>

extern const struct backend nvptx_backend, amdgpu_backend, spirv_backend;

static const struct backend *const backends[] = {
    [STENCIL_PTX] = &nvptx_backend,
    [STENCIL_HSACO] = &amdgpu_backend,
    [STENCIL_SPIRV] = &spirv_backend,
};

static bool spells(const char *text, size_t length, const char *word) {
  return strlen(word) == length && memcmp(text, word, length) == 0;
}

static bool add_target(struct gpu_target_list *list, struct gpu_target target,
                       char error[REASON_SIZE]) {
  for (unsigned i = 0; i < list->count; i++)
    if (list->items[i].chip == target.chip)
      return true;
  if (list->count == GPU_MAX_TARGETS) {
    snprintf(error, REASON_SIZE, "more than %d chips are named", GPU_MAX_TARGETS);
    return false;
  }
  list->items[list->count++] = target;
  return true;
}

// Adds the chip that is named after the colon at `text`, or the default ones if `length` is zero.
static bool add_chips(struct gpu_target_list *list, struct gpu_target target, const char *text,
                      int length, char error[REASON_SIZE]) {
  const struct chip *chips = target.backend->chips, *example = &chips[!*chips->name];
  bool found = false;
  for (target.chip = chips; target.chip->name; target.chip++)
    if (length ? length > 1 && spells(text + 1, length - 1, target.chip->name)
               : target.chip->is_default) {
      if (!length && *target.chip->name &&
          !may_know_processor(target.backend->triple, target.chip->name))
        target.chip++;
      if (!add_target(list, target, error))
        return false;
      found = true;
    }
  if (!found)
    snprintf(error, REASON_SIZE, "unknown %s chip '%.*s'; expected one such as '%s'",
             target.backend->name, length - 1, text + 1, example->name);
  return found;
}

static bool parse_target(struct gpu_target_list *list, const char *text, int length, bool named,
                         char error[REASON_SIZE]) {
  int name_length = strcspn(text, ":,");
  for (int kind = 0; kind < STENCIL_IMAGE_KINDS; kind++)
    if (spells(text, name_length, backends[kind]->name))
      return add_chips(list, (struct gpu_target){kind, backends[kind], .named = named},
                       text + name_length, length - name_length, error);
  if (spells(text, length, "none"))
    snprintf(error, REASON_SIZE, "'none' cannot be combined with other targets");
  else
    snprintf(error, REASON_SIZE,
             "unknown target '%.*s'; expected nvptx[:sm_NN], amdgpu[:gfxNNN], spirv or none",
             length, text);
  return false;
}

bool target_list_parse(const char *text, struct gpu_target_list *list, char error[REASON_SIZE]) {
  list->count = 0;
  if (text && strcmp(text, "none") == 0)
    return true;
  for (const char *at = text ? text : "nvptx,amdgpu,spirv";; at++) {
    int length = strcspn(at, ",");
    if (!parse_target(list, at, length, text != NULL, error))
      return false;
    at += length;
    if (!*at)
      return true;
  }
}
