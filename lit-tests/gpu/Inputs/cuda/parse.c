// Reads a module with one kernel, as LLVM writes it.
#include "ptx.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

struct name {
  int number;           // of its register, or zero
  int place;            // of its label plus one, or zero
  struct name **listed; // by .branchtargets
  int listed_count;
};

struct parser {
  struct kernel *kernel;
  const char *next;
  char *token, *free_text; // each token is copied to the kernel's text
  int line;
  struct hsearch_data table;
  struct name *names;
  int name_count;
};

#define AS_TEXT(name) #name,
static const char *const opcodes[] = {OPCODES(AS_TEXT) NULL};
static const char *const modifiers[] = {MODIFIERS(AS_TEXT) NULL};
static const char *const spaces[] = {"", "global", "const", "shared", "local", "param", NULL};
// Each at the index of its outcomes.
static const char *const comparisons[] = {"",    "lt",  "eq",  "le",  "gt",  "ne",  "ge",  "num",
                                          "nan", "ltu", "equ", "leu", "gtu", "neu", "geu", NULL};

static int find(const char *const *words, const char *word) {
  for (int i = 0; words[i]; i++)
    if (strcmp(words[i], word) == 0)
      return i;
  return -1;
}

static _Noreturn void reject(const struct parser *parser, const char *what) {
  fault("line %d of the PTX: cannot take '%s'", parser->line, what);
}

static bool is_in_word(char c) {
  return isalnum((unsigned char)c) || (c && strchr("_$%.-", c));
}

static void skip_line(struct parser *parser) {
  parser->next += strcspn(parser->next, "\n");
}

// Returns the current token, and reads the next.
static char *take(struct parser *parser) {
  char *taken = parser->token;
  while (isspace((unsigned char)*parser->next) || strncmp(parser->next, "//", 2) == 0)
    if (*parser->next == '/')
      skip_line(parser);
    else
      parser->line += *parser->next++ == '\n';
  if (taken && !*taken)
    reject(parser, "the end");
  size_t length = *parser->next != 0;
  while (is_in_word(*parser->next) && is_in_word(parser->next[length]))
    length++;
  parser->token = memcpy(parser->free_text, parser->next, length);
  parser->free_text += length + 1;
  parser->next += length;
  return taken;
}

static bool accept(struct parser *parser, const char *token) {
  return strcmp(parser->token, token) == 0 && take(parser);
}

static void expect(struct parser *parser, const char *token) {
  if (!accept(parser, token))
    reject(parser, parser->token);
}

static uint64_t take_number(struct parser *parser) {
  char *text = take(parser), *end;
  bool is_float = text[0] == '0' && text[1] && strchr("fFdD", text[1]);
  uint64_t value = is_float ? strtoull(text + 2, &end, 16) : strtoull(text, &end, 0);
  if (end == text || (*end && strcmp(end, "U") != 0))
    reject(parser, text);
  return value;
}

static struct name *name_of(struct parser *parser, char *text) {
  ENTRY *entry, fresh = {text, &parser->names[parser->name_count]};
  if (!hsearch_r(fresh, ENTER, &entry, &parser->table))
    reject(parser, text);
  parser->name_count += entry->data == fresh.data;
  return entry->data;
}

static int add_constant(struct kernel *kernel, uint64_t value) {
  for (int i = 0; i < kernel->constant_count; i++)
    if (kernel->constants[i].value == value)
      return kernel->constants[i].number;
  kernel->constants[kernel->constant_count++] = (struct constant){kernel->registers, value};
  return kernel->registers++;
}

static int take_register(struct parser *parser) {
  static const char *const fixed[] = {"%tid.x",   "%tid.y",   "%tid.z", "%ctaid.x",
                                      "%ctaid.y", "%ctaid.z", NULL};
  if (isdigit((unsigned char)*parser->token) || *parser->token == '-')
    return add_constant(parser->kernel, take_number(parser));
  char *text = take(parser);
  if (find(fixed, text) >= 0)
    return THREAD_ID + find(fixed, text);
  struct name *name = name_of(parser, text);
  // LLVM's registers are numbered, which tells them from the special ones.
  bool is_numbered = *text == '%' && isdigit((unsigned char)text[strlen(text) - 1]);
  if (!name->number && !is_numbered && strcmp(text, "_") != 0)
    reject(parser, text);
  return name->number ? name->number : (name->number = parser->kernel->registers++);
}

static bool read_type(const char *word, struct type *type) {
  if (strcmp(word, "pred") == 0)
    *type = (struct type){'p', 1};
  else if (*word && strchr("busf", *word) &&
           find((const char *[]){"8", "16", "32", "64", NULL}, word + 1) >= 0)
    *type = (struct type){*word, (int)strtol(word + 1, NULL, 10)};
  else
    return false;
  return true;
}

static void read_mnemonic(struct parser *parser, struct instruction *at, char *text) {
  int found = find(opcodes, strtok_r(text, ".", &text));
  if (found < 0)
    reject(parser, "an unknown instruction");
  at->opcode = found;
  for (char *word; (word = strtok_r(NULL, ".", &text));) {
    if (read_type(word, &at->source))
      at->type = at->type.bits ? at->type : at->source;
    else if (at->opcode == OP_setp && (found = find(comparisons, word)) > 0)
      at->outcomes = found;
    else if (at->opcode == OP_atom && (found = find(opcodes, word)) >= 0)
      at->update = found;
    else if ((found = find(spaces, word)) > 0)
      at->space = found;
    else if (at->opcode != OP_setp && (found = find(modifiers, word)) >= 0)
      at->modifiers |= 1u << found;
    else
      reject(parser, word);
  }
  bool may_fuse = at->opcode == OP_add || at->opcode == OP_sub || at->opcode == OP_mul;
  if (may_fuse && at->type.kind == 'f' && !has(at, MOD_rn))
    reject(parser, "arithmetic without .rn, which a driver may fuse");
}

static void add_operand(struct parser *parser, struct instruction *at, int number) {
  if (at->operand_count == MOST_OPERANDS)
    reject(parser, "so many operands");
  at->operands[at->operand_count++] = number;
}

static void read_operand(struct parser *parser, struct instruction *at) {
  if (accept(parser, "[")) {
    at->address = take_register(parser);
    at->offset = accept(parser, "+") ? (int64_t)take_number(parser) : 0;
    expect(parser, "]");
  } else if (accept(parser, "{")) {
    at->list = at->operand_count;
    do
      add_operand(parser, at, take_register(parser));
    while (accept(parser, ","));
    at->list_length = at->operand_count - at->list;
    expect(parser, "}");
  } else if (at->opcode == OP_bra || (at->opcode == OP_brx && at->operand_count)) {
    add_operand(parser, at, (int)(name_of(parser, take(parser)) - parser->names));
  } else {
    add_operand(parser, at, take_register(parser));
  }
}

static void read_label(struct parser *parser, struct name *label) {
  label->place = parser->kernel->length + 1;
  if (!accept(parser, ".branchtargets"))
    return;
  label->listed = (struct name **)zeroed(strcspn(parser->next, ";") + 1, sizeof *label->listed);
  do
    label->listed[label->listed_count++] = name_of(parser, take(parser));
  while (accept(parser, ","));
  expect(parser, ";");
}

static void read_instruction(struct parser *parser) {
  struct instruction at = {.line = parser->line};
  if (accept(parser, "@")) {
    at.is_negated = accept(parser, "!");
    at.guard = take_register(parser);
  }
  char *word = take(parser);
  if (accept(parser, ":")) {
    read_label(parser, name_of(parser, word));
    return;
  }
  read_mnemonic(parser, &at, word);
  while (!accept(parser, ";")) {
    read_operand(parser, &at);
    accept(parser, ",");
  }
  parser->kernel->code[parser->kernel->length++] = at;
}

// Passes the attributes of a declaration, and returns the size of an element.
static uint64_t read_attributes(struct parser *parser, uint64_t *alignment) {
  struct type type = {0};
  while (*parser->token == '.')
    if (accept(parser, ".align"))
      *alignment = take_number(parser);
    else if (!accept(parser, ".ptr") && !accept(parser, ".global") &&
             !read_type(take(parser) + 1, &type))
      reject(parser, "this attribute");
  return (uint64_t)type.bits / 8;
}

static void read_parameter(struct parser *parser) {
  struct kernel *kernel = parser->kernel;
  int number = kernel->parameter_count++;
  if (number == sizeof kernel->parameter_sizes / sizeof(int))
    reject(parser, "more than 4,096 bytes of parameters");
  kernel->parameter_sizes[number] = (int)read_attributes(parser, &(uint64_t){0});
  name_of(parser, take(parser))->number = add_constant(kernel, 8 * (uint64_t)number);
}

static void read_variable(struct parser *parser, enum space space) {
  typeof(*parser->kernel->variables) *all = &parser->kernel->variables[space];
  if (all->count == MOST_VARIABLES)
    reject(parser, "so many variables");
  uint64_t alignment = 0, element = read_attributes(parser, &alignment);
  struct variable *variable = &all->items[all->count];
  *variable = (struct variable){take(parser), .size = element, .start = all->bytes};
  if (accept(parser, "[")) {
    variable->size *= take_number(parser);
    expect(parser, "]");
  }
  variable->address = memory_place_variable(all->count++, alignment ? alignment : element);
  all->bytes += variable->size;
  name_of(parser, (char *)variable->name)->number = add_constant(parser->kernel, variable->address);
  if (space == GLOBAL || space == CONSTANT)
    variable->bytes = zeroed(variable->size, 1);
  if (variable->bytes && accept(parser, "=")) {
    bool is_list = accept(parser, "{");
    for (uint64_t at = 0; at == 0 || (at < variable->size && accept(parser, ",")); at += element)
      memcpy(variable->bytes + at, &(uint64_t){take_number(parser)}, element);
    if (is_list)
      expect(parser, "}");
  }
  expect(parser, ";");
}

static void read_registers(struct parser *parser) {
  read_attributes(parser, &(uint64_t){0});
  name_of(parser, take(parser))->number = parser->kernel->registers++;
  if (accept(parser, "<")) {
    take_number(parser);
    expect(parser, ">");
  }
  expect(parser, ";");
}

static void read_statement(struct parser *parser) {
  static const char *const passed[] = {".version", ".target", ".address_size", ".file",
                                       ".loc",     ".pragma", ".section",      NULL};
  struct kernel *kernel = parser->kernel;
  int space = *parser->token == '.' ? find(spaces, parser->token + 1) : -1;
  if (find(passed, parser->token) >= 0) {
    skip_line(parser);
    take(parser);
  } else if (strchr("{}(),", *parser->token) || strcmp(parser->token, ".visible") == 0) {
    take(parser);
  } else if (!kernel->name && accept(parser, ".entry")) {
    kernel->name = take(parser);
  } else if (accept(parser, ".reqntid")) {
    for (int axis = 0; axis < 3; axis++)
      kernel->group_size[axis] = !axis || accept(parser, ",") ? (unsigned)take_number(parser) : 1;
  } else if (accept(parser, ".minnctapersm")) {
    take_number(parser);
  } else if (accept(parser, ".reg")) {
    read_registers(parser);
  } else if (accept(parser, ".param")) {
    read_parameter(parser);
  } else if (space > 0) {
    take(parser);
    read_variable(parser, space);
  } else {
    read_instruction(parser);
  }
}

static void resolve_branch(struct parser *parser, struct instruction *at) {
  struct name *label = &parser->names[at->operands[at->opcode == OP_brx]];
  struct name **labels = label->listed ? label->listed : &label;
  at->target_count = label->listed ? label->listed_count : 1;
  at->targets = zeroed((size_t)at->target_count, sizeof *at->targets);
  for (int i = 0; i < at->target_count; i++)
    if ((at->targets[i] = labels[i]->place - 1) < 0)
      fault("line %d of the PTX: the label is not defined", at->line);
}

static bool falls_through(const struct instruction *at) {
  return at->guard || (!at->targets && at->opcode != OP_ret && at->opcode != OP_exit);
}

// Ranks in reverse post-order, so that threads which have parted meet where their paths do.
static void rank_from(struct kernel *kernel, int first, int *rank) {
  if (kernel->code[first].rank)
    return;
  int last = first;
  for (kernel->code[last].rank = -1; !kernel->code[last].targets &&
                                     falls_through(&kernel->code[last]) &&
                                     !kernel->code[last + 1].rank;)
    kernel->code[++last].rank = -1;
  const struct instruction *end = &kernel->code[last];
  for (int i = 0; i < end->target_count; i++)
    rank_from(kernel, end->targets[i], rank);
  if (falls_through(end))
    rank_from(kernel, last + 1, rank);
  while (last >= first)
    kernel->code[last--].rank = (*rank)--;
}

struct kernel *parse_kernel(const char *text) {
  size_t size = strlen(text), most = size / 4 + 1;
  struct kernel *kernel = zeroed(1, sizeof *kernel);
  kernel->text = zeroed(2 * size + 2, 1);
  kernel->code = zeroed(most, sizeof *kernel->code);
  kernel->constants = zeroed(most, sizeof *kernel->constants);
  kernel->registers = FIXED;
  struct parser parser = {kernel, text, .free_text = kernel->text, .line = 1,
                          .names = zeroed(most, sizeof *parser.names)};
  if (!hcreate_r(most, &parser.table))
    fault("the host is out of memory");
  for (take(&parser); *parser.token;)
    read_statement(&parser);
  if (!kernel->name)
    fault("the PTX has no kernel");
  kernel->code[kernel->length++] = (struct instruction){.opcode = OP_ret, .line = parser.line};
  for (struct instruction *at = kernel->code; at < kernel->code + kernel->length; at++)
    if (at->opcode == OP_bra || at->opcode == OP_brx)
      resolve_branch(&parser, at);
  rank_from(kernel, 0, &(int){kernel->length});
  for (int i = 0; i < parser.name_count; i++)
    free((void *)parser.names[i].listed);
  free(parser.names);
  hdestroy_r(&parser.table);
  return kernel;
}

void free_kernel(struct kernel *kernel) {
  for (int i = 0; i < kernel->length; i++)
    free(kernel->code[i].targets);
  for (int space = 0; space < SPACES; space++)
    for (int i = 0; i < kernel->variables[space].count; i++)
      free(kernel->variables[space].items[i].bytes);
  free(kernel->constants);
  free(kernel->code);
  free(kernel->text);
  free(kernel);
}
