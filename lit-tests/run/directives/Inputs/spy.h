// What the directives have told the runtime, as a map of `memory` with a letter for each element.
#ifndef SPY_H
#define SPY_H
#ifdef __cplusplus
extern "C" {
#endif

enum { ELEMENTS = 24 };
extern double memory[ELEMENTS];

// Prints four maps: what is kept (k), what an open `host` reads (r) or writes (w), what has been
// synchronised for reading (r) or writing (w) since the last call, and what discarded (d).
void show(const char *label);
// How many releases found nothing kept.
extern int full_releases;

#ifdef __cplusplus
}
#endif
#endif
