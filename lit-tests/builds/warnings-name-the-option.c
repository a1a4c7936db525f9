// DEFINE: %{warns} = %{cc} -Wno-error -c %s -o /dev/null
// DEFINE: %{says} = 2>&1 | FileCheck %s --implicit-check-not=warning: --check-prefixes
// RUN: %{in-new-folder}
// RUN: %{warns} -fsanitize=undefined %{says} ALL,TRAP
// RUN: %{warns} -ftrapv %{says} ALL,TRAP,TRAPV
// RUN: %{warns} -fprofile-instr-generate %{says} ALL,COUNT
// RUN: %{warns} -fprofile-instr-generate -fsanitize=undefined %{says} ALL,TRAP,COUNT
// RUN: %{warns} -fprofile-instr-generate -fprofile-update=atomic 2>&1 | FileCheck %s --check-prefix ATOMIC
// ATOMIC: not accelerated: its profile counters are atomic
// RUN: %{warns} -fprofile-instr-generate -save-temps 2>&1 | FileCheck %s --check-prefix TEMPS
// TEMPS: not accelerated: -save-temps keeps its profile counters

int sum(int n, const int *a) {
  int total = 0;
#pragma stencil
  // TRAP: :[[#@LINE+1]]:3: warning: {{.*}} a check of -fsanitize or -ftrapv {{.*}} [sanitizer]
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}

__attribute__((no_sanitize("undefined"))) int cured_sum(int n, const int *a) {
  int total = 0;
#pragma stencil
  // TRAPV: :[[#@LINE+1]]:3: warning: {{.*}} drop -ftrapv
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}

float largest(int n, const float *a) {
  float most = 0;
#pragma stencil
  // COUNT: :[[#@LINE+1]]:3: warning: {{.*}} its coverage counts {{.*}} [coverage]
  for (int i = 0; i < n; i++)
    if (a[i] > most)
      most = a[i];
  return most;
}

__attribute__((no_profile_instrument_function)) float cured_largest(int n, const float *a) {
  float most = 0;
#pragma stencil
  for (int i = 0; i < n; i++)
    if (a[i] > most)
      most = a[i];
  return most;
}

unsigned unsigned_sum(int n, const unsigned *a) {
  unsigned total = 0;
#pragma stencil
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}

// The option is not blamed for what would be refused without it.
void recurrence(int n, float *a) {
#pragma stencil
  for (int i = 1; i < n; i++)
    // ALL: :[[#@LINE+1]]:{{.*}} warning: {{.*}} [dependence]
    a[i] += a[i - 1];
}
