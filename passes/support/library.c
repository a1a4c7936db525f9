// The table has no function that reads input or sleeps, since signals are held during the call.
#include "passes/support/library.h"

#include "passes/support/bridge.h"

// A signature has a letter for each argument:
//
//   .  a number              f  the stream
//   s  a string              F  a format, and then its arguments
//   r  is read, and the next argument is its size    w  the same, written
//   m  is read, and the last argument is its size    R  the next two multiply to its size
//   o  is written, somewhere within its variable     t  16 bytes at most are written
//   M  a manipulator of the library's
static const struct entry {
  enum stencil_use use;
  const char *signature, *names;
} table[] = {
    {STENCIL_STDOUT, "F", " printf "},
    {STENCIL_STDOUT, ".F", " __printf_chk "},
    {STENCIL_STDOUT, "s", " puts "},
    {STENCIL_STDOUT, ".", " putchar "},
    {STENCIL_FILE, "fF", " fprintf "},
    {STENCIL_FILE, "f.F", " __fprintf_chk "},
    {STENCIL_FILE, "sf", " fputs "},
    {STENCIL_FILE, ".f", " fputc putc "},
    {STENCIL_FILE, "R..f", " fwrite "},
    {STENCIL_FILE, "f", " fflush ferror "},
    {STENCIL_NOTHING, "oF", " sprintf "},
    {STENCIL_NOTHING, "o..F", " __sprintf_chk "},
    {STENCIL_NOTHING, "w.F", " snprintf "},
    {STENCIL_NOTHING, "w...F", " __snprintf_chk "},
    {STENCIL_NOTHING, "s", " strlen atoi atol atof "},
    {STENCIL_NOTHING, "ss", " strcmp strstr "},
    {STENCIL_NOTHING, "s.", " strchr strrchr "},
    {STENCIL_NOTHING, "os", " strcpy strcat "},
    {STENCIL_NOTHING, "mm.", " memcmp "},
    {STENCIL_NOTHING, "", " rand random drand48 lrand48 mrand48 "},
    {STENCIL_NOTHING, ".", " srand srandom srand48 "},
    {STENCIL_NOTHING, "t", " rand_r erand48 "},
    {STENCIL_NOTHING, "..", " difftime "},
    {STENCIL_CLOCK, "",
     " clock omp_get_wtime MPI_Wtime _ZNSt6chrono3_V212steady_clock3nowEv "
     "_ZNSt6chrono3_V212system_clock3nowEv "},
    {STENCIL_CLOCK, "t", " time "},
    {STENCIL_CLOCK, ".t", " clock_gettime "},
    {STENCIL_CLOCK, "t.", " timespec_get "},
    {STENCIL_CLOCK, "tt", " gettimeofday "},
    {STENCIL_OSTREAM, "f.",
     " _ZNSolsEb _ZNSolsEs _ZNSolsEt _ZNSolsEi _ZNSolsEj _ZNSolsEl _ZNSolsEm _ZNSolsEx _ZNSolsEy "
     "_ZNSolsEf _ZNSolsEd _ZNSo3putEc _ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_c "
     "_ZStlsIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_St5_Setw "
     "_ZStlsIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_St13_Setprecision "},
    {STENCIL_OSTREAM, "fs", " _ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc "},
    {STENCIL_OSTREAM, "fr.",
     " _ZNSo5writeEPKcl "
     "_ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_PKS3_l "},
    {STENCIL_OSTREAM, "fM", " _ZNSolsEPFRSoS_E _ZNSolsEPFRSt8ios_baseS0_E "},
    {STENCIL_OSTREAM, "f", " _ZNSo5flushEv "}};

static const char manipulators[] =
    " _ZSt4endlIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_ "
    "_ZSt5flushIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_ _ZSt5fixedRSt8ios_base "
    "_ZSt10scientificRSt8ios_base _ZSt8hexfloatRSt8ios_base _ZSt12defaultfloatRSt8ios_base "
    "_ZSt4leftRSt8ios_base _ZSt5rightRSt8ios_base ";

static bool has_name(const char *names, const char *name) {
  for (const char *at = names; *name && (at = strstr(at + 1, name));)
    if (at[-1] == ' ' && at[strlen(name)] == ' ')
      return true;
  return false;
}

static const struct entry *find_entry(const char *name) {
  for (size_t i = 0; i < sizeof table / sizeof *table; i++)
    if (has_name(table[i].names, name))
      return &table[i];
  return NULL;
}

bool library_has(const char *name) {
  return find_entry(name);
}

struct reader {
  struct arena *arena;
  LLVMValueRef call;
  int next, count; // of its arguments
  struct library_call *description;
};

static bool add_range(struct reader *reader, struct library_range range) {
  if (!LLVMIsNull(range.pointer))
    PUSH(reader->arena, reader->description->ranges, range);
  return is_pointer(range.pointer) && (!range.size || is_integer(range.size)) &&
         (!range.count || is_integer(range.count));
}

static const char *constant_text(LLVMValueRef pointer) {
  if (!LLVMIsAGlobalVariable(pointer) || !LLVMIsGlobalConstant(pointer) ||
      bridge_is_interposable(pointer) || !LLVMGetInitializer(pointer) ||
      !LLVMIsAConstantDataArray(LLVMGetInitializer(pointer)) ||
      !LLVMIsConstantString(LLVMGetInitializer(pointer)))
    return NULL;
  size_t size;
  const char *text = LLVMGetAsString(LLVMGetInitializer(pointer), &size);
  return memchr(text, 0, size) ? text : NULL;
}

// Not %n, %m, wide or cut strings, numbered arguments, or a conversion that a program may register.
static bool read_format(struct reader *reader, const char *format) {
  while ((format = strchr(format, '%'))) {
    size_t length = strspn(++format, "0123456789+-#' .*hlLjzt");
    for (size_t i = 0; i < length; i++)
      reader->next += format[i] == '*';
    char conversion = format[length];
    if (!conversion || !strchr("%diouxXeEfFgGaAcps", conversion))
      return false;
    if (conversion == 's' &&
        (reader->next >= reader->count || strcspn(format, ".lLjzt") < length ||
         !add_range(reader,
                    (struct library_range){.pointer = operand(reader->call, reader->next)})))
      return false;
    reader->next += conversion != '%';
    format += length + 1;
  }
  return true;
}

static bool add_variable(struct reader *reader, LLVMValueRef pointer) {
  LLVMValueRef object = bridge_underlying_object(pointer);
  LLVMTypeRef type = LLVMIsAAllocaInst(object) && is_small_constant(operand(object, 0)) &&
                             constant_of(operand(object, 0)) == 1
                         ? LLVMGetAllocatedType(object)
                     : LLVMIsAGlobalVariable(object) && !LLVMIsDeclaration(object) &&
                             !bridge_is_interposable(object)
                         ? LLVMGlobalGetValueType(object)
                         : NULL;
  LLVMModuleRef module = LLVMGetGlobalParent(ir_callee(reader->call));
  return type && add_range(reader, (struct library_range){
                                       object,
                                       LLVMConstInt(LLVMInt64TypeInContext(context_of(object)),
                                                    (uint64_t)ir_size_of(module, type), false),
                                       .writes = true});
}

static bool read_argument(struct reader *reader, char letter) {
  enum { LARGEST_TIME = 16 };
  LLVMValueRef call = reader->call, value = operand(call, reader->next++);
  if (letter == '.' || !is_pointer(value))
    return letter == '.' && !is_pointer(value);
  struct library_range range = {value, .writes = letter == 'w' || letter == 't'};
  switch (letter) {
  case 'f':
    reader->description->stream = value;
    return true;
  case 'F':
    return constant_text(value) && read_format(reader, constant_text(value));
  case 'M':
    return LLVMIsAFunction(value) && has_name(manipulators, ir_name(value));
  case 'o':
    return add_variable(reader, value);
  case 't':
    range.size = LLVMConstInt(LLVMInt64TypeInContext(context_of(call)), LARGEST_TIME, false);
    break;
  case 'm':
    range.size = operand(call, reader->count - 1);
    break;
  case 'R':
    range.count = operand(call, reader->next + 1);
    __attribute__((fallthrough));
  case 'r':
  case 'w':
    range.size = operand(call, reader->next);
    break;
  default:
    break;
  }
  return add_range(reader, range);
}

bool library_describe(struct arena *arena, LLVMValueRef call, struct library_call *description) {
  const char *name = ir_callee_name(call);
  const struct entry *entry = find_entry(name);
  if (!entry)
    return false;
  *description = (struct library_call){.use = entry->use, .is_reserved = !strncmp(name, "_Z", 2)};
  struct reader reader = {arena, call, 0, (int)LLVMGetNumArgOperands(call), description};
  int letters = (int)strlen(entry->signature);
  if (!(description->is_reserved || LLVMIsDeclaration(ir_callee(call)) ||
        LLVMGetLinkage(ir_callee(call)) == LLVMAvailableExternallyLinkage) ||
      (strchr(entry->signature, 'F') ? reader.count < letters : reader.count != letters))
    return false;
  for (const char *letter = entry->signature; *letter; letter++)
    if (!read_argument(&reader, *letter))
      return false;
  return true;
}
