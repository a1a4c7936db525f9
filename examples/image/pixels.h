// The small functions that most image code has. The plugin knows none of them by name.
#ifndef PIXELS_H
#define PIXELS_H

#include <stdint.h>

static inline int min(int a, int b) {
  return a < b ? a : b;
}

static inline int max(int a, int b) {
  return a > b ? a : b;
}

// The nearest of 0 to count - 1.
static inline int clamp(int index, int count) {
  return index < 0 ? 0 : index >= count ? count - 1 : index;
}

static inline uint8_t saturate(int value) {
  return value < 0 ? 0 : value > 255 ? 255 : value;
}

// From 0 to 255: it looks random, but depends only on the place.
static inline int noise(uint32_t x, uint32_t y) {
  uint32_t hash = x * 0x9e3779b1u + y * 0x85ebca77u + 1;
  hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
  return (hash ^ hash >> 12) * 0x297a2d39u >> 24;
}

#endif
