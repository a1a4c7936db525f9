// What the drivers' test programs and stand-in libraries share.
#include "harness.h"

#include "rt/base/settings.h"
#include "rt/report/report.h"

#include <elf.h>
#include <fenv.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

enum { FLUSH_TO_ZERO = 0x8000, MODE_BITS = 0xffc0, DEFAULT_MODES = 0x1f80 };

static void (*check_stand_in)(void);
static stack_t signal_stack;
static void (*handlers[NSIG])(int);
static struct random_data twin_of_rand;

static const struct chip {
  const char *name;
  unsigned abi, flags;
} chips[] = {{"gfx90a", 3, 0x53f},
             {"gfx942", 3, 0x54c},
             {"gfx1100", 3, 0x41},
             {"gfx1101", 3, 0x46},
             {"gfx9-4-generic", 4, 0x100055f},
             {"gfx11-generic", 4, 0x1000054},
             {"other", 0, 0}};

const char *chip_of_code(const void *code) {
  const Elf64_Ehdr *header = code;
  const struct chip *chip = chips;
  while (chip->abi &&
         (chip->abi != header->e_ident[EI_ABIVERSION] || chip->flags != header->e_flags))
    chip++;
  return chip->name;
}

static struct stencil_image make_code_object(const char *name) {
  const struct chip *chip = chips;
  while (chip->abi && strcmp(chip->name, name) != 0)
    chip++;
  Elf64_Ehdr *header = malloc(sizeof *header);
  *header = (Elf64_Ehdr){.e_ident[EI_ABIVERSION] = chip->abi, .e_flags = chip->flags};
  return (struct stencil_image){STENCIL_HSACO, name, (unsigned char *)header, sizeof *header, 0};
}

struct stencil_image make_image(const char *name) {
  if (strncmp(name, "gfx", 3) == 0)
    return make_code_object(name);
  if (!strstr(name, ".spv"))
    return (struct stencil_image){STENCIL_PTX, name, (unsigned char *)strdup(name),
                                  (int64_t)strlen(name) + 1, 0};
  enum { LIMIT = 1 << 20 };
  unsigned char *bytes = malloc(LIMIT);
  FILE *file = fopen(name, "rb");
  assert(bytes && file);
  size_t size = fread(bytes, 1, LIMIT, file);
  fclose(file);
  return (struct stencil_image){STENCIL_SPIRV, "", realloc(bytes, size), (int64_t)size,
                                number_in("ARITHMETIC", 0)};
}

// AddressSanitizer would change the limit on core files, which HIP looks at.
const char *__asan_default_options(void) {
  return "disable_coredump=0";
}

static void program_handler(int number) {
  (void)number;
  abort();
}

static void (*handler_of(int number))(int) {
  struct sigaction action;
  return sigaction(number, NULL, &action) == 0 ? action.sa_handler : SIG_ERR;
}

void set_up_process(void) {
  static char rand_state[128];
  setvbuf(stdout, NULL, _IOLBF, 0);
  signal(SIGTERM, program_handler);
  for (int number = 1; number < NSIG; number++)
    handlers[number] = handler_of(number);
  sigaltstack(NULL, &signal_stack);
  sigset_t mask;
  sigemptyset(&mask);
  sigaddset(&mask, SIGUSR1);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  fesetround(FE_UPWARD);
  initstate_r(1, rand_state, sizeof rand_state, &twin_of_rand); // the seed that `rand` starts with
}

void check_process(void) {
  sigset_t mask;
  pthread_sigmask(SIG_SETMASK, NULL, &mask);
  for (int number = 1; number < NSIG; number++) {
    assert(handler_of(number) == handlers[number]);
    assert(sigismember(&mask, number) == (number == SIGUSR1));
  }
  stack_t stack;
  sigaltstack(NULL, &stack);
  assert(stack.ss_sp == signal_stack.ss_sp);
  assert(fegetround() == FE_UPWARD);
  assert((_mm_getcsr() & MODE_BITS) == (DEFAULT_MODES | _MM_ROUND_UP));
  int32_t expected;
  random_r(&twin_of_rand, &expected);
  assert(rand() == expected);
  if (check_stand_in)
    check_stand_in();
}

static bool signals_are_blocked(void) {
  sigset_t mask;
  pthread_sigmask(SIG_SETMASK, NULL, &mask);
  return sigismember(&mask, SIGINT) && !sigismember(&mask, SIGSEGV);
}

bool call_fails(const char *format, ...) {
  static int calls;
  assert(fegetround() == FE_TONEAREST);
  _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO);
  bool fails = ++calls == number_in("FAIL_CALL", 0);
  if (fails)
    printf("failing ");
  char call[200];
  va_list values;
  va_start(values, format);
  vsnprintf(call, sizeof call, format, values);
  va_end(values);
  puts(call);
  assert(signals_are_blocked() || strstr(call, "Synchronize") || strstr(call, "WaitFor"));
  return fails;
}

void start_stand_in(void (*check)(void)) {
  static char stack[1 << 16];
  assert(signals_are_blocked());
  signal(SIGFPE, SIG_IGN);
  signal(SIGTERM, SIG_DFL);
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  check_stand_in = check;
}

long number_in(const char *name, long otherwise) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : otherwise;
}

struct settings settings = {.threads = 3};
__thread struct report_row *report_account;
int64_t reported_nanoseconds[REPORT_DOWNLOAD + 1];

void settings_fail(const char *format, ...) {
  puts(format);
  abort();
}

int64_t report_clock(void) {
  return getenv("TIMED") != NULL;
}

int64_t report_set_aside(int64_t started) {
  (void)started;
  return 0;
}

void report_wait(int64_t started) {
  (void)started;
}

void report_add_command(struct report_row *row, enum report_command kind, int64_t start,
                        int64_t nanoseconds) {
  (void)row, (void)start;
  reported_nanoseconds[kind] += nanoseconds;
}
