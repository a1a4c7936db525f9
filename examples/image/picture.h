// Reads and writes PNG files for the image examples. On any error the program ends with a message,
// and leaves no output file. Nothing here has to do with the plugin.
#ifndef PICTURE_H
#define PICTURE_H

#include "../example.h"
#include "pixels.h"

#include <errno.h>
#include <png.h>
#include <sys/stat.h>

enum { RED, GREEN, BLUE, ALPHA };
enum { MOST_PIXELS = 1 << 27, LONGEST_SIDE = 1000000 };

typedef struct {
  int width, height;
  void *pixels; // uint8_t[height][width][4], for free()
} Picture;

static inline int luminance(const uint8_t pixel[4]) {
  return (77 * pixel[RED] + 150 * pixel[GREEN] + 29 * pixel[BLUE] + 128) >> 8;
}

static inline const char *file_argument(int argc, char **argv, int index, const char *otherwise) {
  return index < argc ? argv[index] : otherwise;
}

static inline _Noreturn void fail(const char *name, const char *problem) {
  fprintf(stderr, "%s: %s\n", name, problem);
  exit(1);
}

// A picture of transparent black, which messages call `name`.
static inline Picture new_picture(const char *name, int width, int height) {
  if (max(width, height) > LONGEST_SIDE || (int64_t)width * height > MOST_PIXELS) {
    fprintf(stderr, "%s: %d x %d is too large; the limits are %d pixels, and %d to a side\n", name,
            width, height, MOST_PIXELS, LONGEST_SIDE);
    exit(1);
  }
  Picture picture = {width, height, calloc((size_t)width * height, 4)};
  if (!picture.pixels)
    fail(name, "out of memory");
  return picture;
}

static inline void reading_failed(png_structp png, const char *problem) {
  const char *name = png_get_error_ptr(png);
  if (feof(png_get_io_ptr(png)))
    fail(name, "the PNG file is cut short");
  fprintf(stderr, "%s: damaged PNG file (%s)\n", name, problem);
  exit(1);
}

// Every kind of PNG becomes four bytes a pixel, with no change of gamma.
static inline Picture read_picture(const char *name) {
  FILE *file = fopen(name, "rb");
  if (!file)
    fail(name, strerror(errno));
  png_byte signature[8];
  if (!fread(signature, sizeof signature, 1, file) || png_sig_cmp(signature, 0, sizeof signature))
    fail(name, ferror(file) ? strerror(errno) : "not a PNG file");

  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, (void *)name, reading_failed, NULL);
  png_infop info = png_create_info_struct(png);
  if (!info)
    fail(name, "out of memory");
  png_init_io(png, file);
  png_set_sig_bytes(png, sizeof signature);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // new_picture has the better message
  png_read_info(png, info);
  Picture picture =
      new_picture(name, png_get_image_width(png, info), png_get_image_height(png, info));

  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
  int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  uint8_t (*rows)[picture.width * 4] = picture.pixels;
  for (int pass = 0; pass < passes; pass++)
    for (int y = 0; y < picture.height; y++)
      png_read_row(png, rows[y], NULL);
  png_read_end(png, NULL);
  png_destroy_read_struct(&png, &info, NULL);
  fclose(file);
  return picture;
}

static inline void write_picture(const char *name, Picture picture) {
  FILE *file = fopen(name, "wb");
  if (!file)
    fail(name, strerror(errno));
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = picture.width,
                     .height = picture.height,
                     .format = PNG_FORMAT_RGBA};
  const char *problem = NULL;
  if (!png_image_write_to_stdio(&image, file, 0, picture.pixels, 0, NULL))
    problem = ferror(file) ? strerror(errno) : image.message;
  if (fclose(file) && !problem)
    problem = strerror(errno);
  if (problem) {
    struct stat status;
    if (stat(name, &status) == 0 && S_ISREG(status.st_mode))
      remove(name);
    fail(name, problem);
  }
  printf("wrote %s, %d x %d pixels\n", name, picture.width, picture.height);
}

#endif
