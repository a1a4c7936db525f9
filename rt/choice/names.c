#include "rt/choice/names.h"

#include "rt/base/settings.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LIST = 16, MAX_INDEX = 9999 };

static struct device host_devices[] = {{.kind = DEVICE_AUTO, .name = "auto"},
                                       {.kind = DEVICE_SERIAL, .name = "serial"},
                                       {.kind = DEVICE_CPU, .name = "cpu"}};
static const char drivers[STENCIL_IMAGE_KINDS][sizeof "opencl"] = {"cuda", "hip", "opencl"};

struct choice {
  struct device *host;
  int kind, index;
};

static bool is_word(const char *text, size_t length, const char *word) {
  return strlen(word) == length && strncmp(text, word, length) == 0;
}

// name = "auto" | "serial" | "cpu" | driver [":" number]
static bool parse_name(const char *text, size_t length, struct choice *choice) {
  const char *colon = memchr(text, ':', length), *end = text + length;
  *choice = (struct choice){.kind = STENCIL_NONE, .index = colon ? 0 : BY_RANK};
  for (size_t i = 0; i < sizeof host_devices / sizeof *host_devices; i++)
    if (is_word(text, length, host_devices[i].name))
      choice->host = &host_devices[i];
  for (int kind = 0; kind < STENCIL_IMAGE_KINDS; kind++)
    if (is_word(text, colon ? (size_t)(colon - text) : length, drivers[kind]))
      choice->kind = kind;
  for (const char *digit = colon ? colon + 1 : end; digit < end; digit++) {
    if (*digit < '0' || *digit > '9' || choice->index > MAX_INDEX / 10)
      return false;
    choice->index = 10 * choice->index + (*digit - '0');
  }
  return choice->host || (choice->kind != STENCIL_NONE && colon != end - 1);
}

// list = name {"," name}
static int parse_list(const char *list, const char *source, struct choice *choices) {
  int count = 0;
  for (const char *text = list;; text++) {
    text += strspn(text, " ");
    size_t length = strcspn(text, ","), trimmed = length;
    while (trimmed && text[trimmed - 1] == ' ')
      trimmed--;
    if (count == MAX_LIST)
      settings_fail("%s names more than %d devices", source, MAX_LIST);
    if (!parse_name(text, trimmed, &choices[count++]))
      settings_fail("%s has the unknown device '%.*s'; use auto, serial, cpu, cuda[:N], hip[:N] or "
                    "opencl[:N]",
                    source, (int)trimmed, text);
    text += length;
    if (!*text)
      return count;
  }
}

// A program that lacks a driver cannot look for its devices. As a last resort it takes the first
// to be there, and to turn every launch down.
struct device *names_choose(const char *list, const char *source) {
  static struct device unseen = {.kind = DEVICE_GPU};
  struct choice choices[MAX_LIST];
  int count = parse_list(list, source, choices);
  char reasons[800];
  size_t used = 0;
  bool may_be_present = false;
  for (const struct choice *at = choices; at < choices + count; at++) {
    const char *why = NULL;
    struct device *device = at->host ? at->host : device_find(at->kind, at->index, &why);
    if (device)
      return device;
    may_be_present |= !why && at->index <= 0;
    if (used < sizeof reasons)
      used += (size_t)snprintf(reasons + used, sizeof reasons - used, "%s%s%s", used ? "; " : "",
                               why ? why : "the program has no kernels for ",
                               why ? "" : drivers[at->kind]);
  }
  if (!may_be_present)
    settings_fail("%s is '%s', but no such device is present: %s", source, list, reasons);
  return &unseen;
}
