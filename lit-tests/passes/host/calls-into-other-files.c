// A region goes on through the functions of another file, if the link has just those.
// DEFINE: %{other} = %S/Inputs/updates.c
// DEFINE: %{ours} = %{stencil} -O2 -Werror -fplugin-arg-stencil-targets=none
// DEFINE: %{run} = env STENCIL_DEVICE=cpu STENCIL_CACHES=2K,16K STENCIL_REPORT=%t.json
// DEFINE: %{same} = > %t.got && cmp %t.want %t.got && FileCheck %s --input-file %t.json --check-prefix
// RUN: clang -O2 -w %s %{other} -o %t.plain && %t.plain > %t.want
// RUN: %{ours} %s %{other} -o %t && %{run} %t %{same} TILED
// RUN: %{ours} -O0 -g -no-pie -fno-pie -fuse-ld=gold %s %{other} -o %t && %{run} %t %{same} TILED
// RUN: %{ours} -flto -fuse-ld=lld %s %{other} -o %t && %{run} %t %{same} TILED
// RUN: %{ours} -flto=thin -fuse-ld=lld %s %{other} -o %t && %{run} %t %{same} TILED
// TILED: "function": "push", "device": "cpu", {{.*}} "untiled": null
// TILED: "function": "squeeze_inside", "device": "cpu", {{.*}} "untiled": null
//
// The other file is built without the plugin, or is in a library.
// RUN: clang -O2 -w -c %{other} -o %t.o && %{ours} -fuse-ld=gold %s %t.o -o %t && %{run} %t | cmp %t.want -
// RUN: %{ours} -shared -fPIC %{other} -o %t.so && %{ours} %s %t.so -o %t && %{run} %t %{same} APART
// APART: "function": "push", "device": "cpu", {{.*}} "tiled": 0
//
// The name is bound to another function: by the linker, and by the loader.
// RUN: clang -O2 -w -DWRAP -Wl,--wrap=push %s %{other} -o %t.plain && %t.plain > %t.want
// RUN: %{ours} -DWRAP -Wl,--wrap=push %s %{other} -o %t && %{run} %t %{same} WRAPPED
// WRAPPED: "function": "squeeze_inside", {{.*}} "untiled": "{{.*}}the call of 'push'
// RUN: echo 'void push(void *f) {} int run(void); int main(void) { return run(); }' > %t.c
// RUN: clang -O2 -w -Dmain=run -shared -fPIC %s %{other} -o %t.so && clang %t.c %t.so -o %t && %t > %t.want
// RUN: %{ours} -Dmain=run -shared -fPIC %s %{other} -o %t.so && %{run} %t | cmp %t.want -
#include <stdio.h>

struct field { int n; double *u, *p; };
void push(struct field *), squeeze(struct field *), smooth(struct field *), note(struct field *, int);
double pulse(int);

#ifdef WRAP
void __real_push(struct field *);
void __wrap_push(struct field *f) {
  printf("%a\n", f->p[f->n / 3]);
  __real_push(f);
}
#endif

enum { N = 20000 };
static double u[N], p[N];

int main(void) {
  struct field f = {N, u, p};
  for (int i = 0; i < N; i++)
    p[i] = i % 17;
#pragma stencil
  for (int t = 0; t < 100; t++) {
    push(&f);
    squeeze(&f);
    p[N / 2] += pulse(t);
    note(&f, t);
    if (t == 60)
      smooth(&f);
  }
  printf("%a %a\n", u[N / 2 + 9], p[N / 2 - 20]);
  return 0;
}
