// DEFINE: %{survey} = %{stencil} -fplugin-arg-stencil-survey -fno-caret-diagnostics -fopenmp
// RUN: %{survey} -O2 -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=remark

// It changes no code. Neither does `*`, for a function that gains nothing.
// RUN: clang -fopenmp -O2 -c %s -o %t.plain.o && cmp %t.o %t.plain.o
// RUN: %{survey} -O0 -g -c %s -o %t.o 2>/dev/null
// RUN: clang -fopenmp -O0 -g -c %s -o %t.plain.o && cmp %t.o %t.plain.o
// RUN: %{stencil} '-fplugin-arg-stencil-functions=*' -fplugin-arg-stencil-strict -DLOSERS -Werror \
// RUN:   -fopenmp -fPIC -O2 -c %s -o %t.o
// RUN: clang -DLOSERS -fopenmp -fPIC -O2 -c %s -o %t.plain.o && cmp %t.o %t.plain.o
int next_byte(void *stream);
float table[200];

void small(float *a) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: it does too little work
  for (int i = 0; i < 64; i++)
    a[i] *= 3;
}

void bounded(int n, unsigned char m, float *a) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: it does too little work
  for (int i = 0; i < n; i++)
    table[i] *= 3;
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: it does too little work
  for (int i = 0; i < m; i++)
    a[i] *= 3;
}

void copy(int n, char *to, const char *from) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: it only copies
  while (n--)
    *to++ = *from++;
}

void prefix(int n, float *a, void *stream) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: the read of 'a[i - 1]' {{.*}} [dependence]
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: {{.*}}'next_byte'
  while (next_byte(stream) > 0) {
  }
}

void decode(int n, float *a, void *stream) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: {{.*}}'next_byte'{{.*}}; a pragma would take the loop on line [[@LINE+3]], but
  for (int code; (code = next_byte(stream));)
    if (code == 7)
      for (int i = 0; i < n; i++)
        a[i] *= 3;
}

unsigned refill(unsigned held, unsigned bits, const unsigned char *in) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: it does too little work
  for (; bits < 16; bits += 8)
    held += *in++ << bits;
  return held;
}

void copy_triples(unsigned n, char *to, const char *from) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: it only copies
  do
    *to++ = *from++, *to++ = *from++, *to++ = *from++;
  while (--n);
}

unsigned reverse(unsigned word, unsigned count) {
  unsigned result = 0;
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: it does too little work
  for (unsigned i = 0; i < count; i++)
    result |= (word >> (count - 1 - i) & 1) << i;
  return result;
}

static void combine(int n, float *a) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: the loops around it
  for (int i = 0; i < n; i++)
    a[i] += a[n + i];
}

void divide(int n, float *a) {
  if (n > 1)
    divide(n / 2, a), divide(n / 2, a + n), combine(n, a);
}

void mix(int frames, int channels, const float *in, float *sums, float gain) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop
  for (int frame = 0; frame < frames; frame++) {
    gain = gain * gain * (0.5f + gain) / (1 + gain * in[frame]) + (gain - 3) / (gain + 7);
    for (int channel = 0; channel < channels; channel++)
      sums[channel] += gain * in[frame * channels + channel];
  }
}

static int compare(int n, const int *a, int shift) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: the loops around it
  for (int i = 0; i < n; i++)
    sum += a[i] * a[i + shift];
  return sum;
}

struct output {
  int channels, used, *samples;
};

void resample(struct output *out, int shift) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop
  while ((shift = compare(shift, out->samples, shift))) {
    for (int channel = 0; channel < out->channels; channel++)
      out->samples[out->used + channel] *= shift;
    out->used += out->channels;
  }
}

void train(int n, float *delta, float *weight) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: the loops around it
  for (int j = 0; j < n; j++)
    delta[j] *= 1 - delta[j];
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop
  for (int j = 1; j < n; j++) {
    delta[j] = delta[j - 1] * delta[j] / (1 + delta[j] * delta[j]);
    for (int k = 0; k < n; k++)
      *weight++ += delta[j] * delta[k];
  }
}

void complain(void *stream), tidy(void *stream);
static int fetch(void *stream) {
  int byte = next_byte(stream);
  if (byte < 0)
    complain(stream), tidy(stream);
  return byte;
}

void skip(void *stream) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop
  while (fetch(stream)) {
  }
}

static void poison(unsigned long n, char *block) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: it is part of a function of the C
  for (unsigned long i = 0; i < n; i++)
    block[i] ^= i;
}

void free(void *block) {
  poison(((unsigned long *)block)[-1], block);
}

void (*signal(int, void (*)(int)))(int);
float *state;
static void on_alarm(int number) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: it may run in a signal handler
  for (int i = 0; i < number; i++)
    state[i] *= 3;
}

void install(void) {
  signal(14, on_alarm);
}

void threaded(int n, float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: survey: leave this loop: its function has OpenMP
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    a[i] *= 3;
}

void jumping(int n, float *a) {
  void *volatile end = &&out;
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop: its function has a computed 'goto'
  for (int i = 0; i < n; i++)
    a[i] *= 3;
  goto *end;
out:;
}

float hinted(int n, float *a) {
  float sum = 0;
  // CHECK: remark: survey: leave this loop: its hint to vectorise
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += a[i] *= 3;
  return sum;
}

#ifndef LOSERS
static void step(int n, float *to, const float *from) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: put '#pragma stencil' before the function 'step', on line [[@LINE-1]]: this loop would run as a nest with 1 parallel loop
  for (int i = 1; i < n - 1; i++)
    to[i] = from[i - 1] + from[i + 1];
}

void evolve(int n, float *a, float *b) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: leave this loop
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
  // CHECK: :[[@LINE+1]]:3: remark: survey: put '#pragma stencil' before this loop: it repeats nests
  for (int t = 0; t < n; t++)
    if (t % 2)
      step(n, a, b);
    else
      step(n, b, a);
}

void pack(int items, int room, int *best, const int *weight) {
  // CHECK: :[[@LINE+1]]:3: remark: survey: put '#pragma stencil' before the function 'pack'
  for (int i = 0; i < items; i++) {
    int *from = best + i % 2 * (room + 1), *to = best + (i + 1) % 2 * (room + 1);
    for (int c = 0; c <= room; c++)
      to[c] = c < weight[i] ? from[c] : from[c] | from[c - weight[i]];
  }
}

void interpret(int n, float *a, void (*other)(void), void *stream) {
#define TEN(x) x, x, x, x, x, x, x, x, x, x
  // CHECK: :[[@LINE+1]]:3: remark: survey: put '#pragma stencil' before the loop on line [[@LINE+3]], {{.*}}; this one stays on the host: {{.*}}'next_byte'
  for (int code; (code = next_byte(stream));)
    if (code == 7)
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
          a[i * n + j] *= 3;
    else
      TEN(TEN(TEN((other(), other(), other()))));
}
#endif
