#include "passes/emit/print.h"

#include "passes/normalise/pointers.h"
#include "passes/plan/borders.h"
#include "passes/plan/lanes.h"
#include "passes/plan/shape_sizes.h"
#include "passes/plan/widening.h"

#include <inttypes.h>
#include <stdio.h>

static const char *print_form(struct nest *nest, const struct form *form);

// Counters are i0, i1, ... by depth, and a cell is its address in brackets.
static const char *print_value(struct nest *nest, LLVMValueRef value) {
  if (pointers_source(value))
    return print_value(nest, pointers_source(value));
  if (is_small_constant(value))
    return arena_print(nest->arena, "%" PRId64, constant_of(value));
  if (form_is_counter(value))
    return arena_print(nest->arena, "i%d", nest_loop_of(nest, block_of(value))->depth);
  if (ir_calls(value, CELL_MARKER) || nest_access(nest, value))
    return arena_print(
        nest->arena, "[%s]",
        print_form(nest, form_of(&nest->forms, address_word(operand(value, 0)), NULL)));
  if (opcode_of(value) == LLVMZExt)
    return print_value(nest, operand(value, 0));
  if (*ir_name(value))
    return ir_name(value);
  if (nest_input(nest, value))
    return arena_print(nest->arena, "in%td", nest_input(nest, value) - nest->inputs.items);
  return arena_print(nest->arena, "%c%d", nest_is_invariant(nest, value) ? 'v' : 't',
                     (int)(intptr_t)map_get(&nest->forms.numbers, value));
}

static const char *print_form(struct nest *nest, const struct form *form) {
  const char *text = NULL;
  for (int turn = 0; turn < form->count; turn++) {
    // The constant comes last.
    const struct monomial *monomial =
        &form->monomials[(turn + (form_constant_part(form) != 0)) % form->count];
    bool negative = monomial->coefficient < 0, first = true;
    uint64_t size = negative ? -(uint64_t)monomial->coefficient : (uint64_t)monomial->coefficient;
    APPEND(nest->arena, text, "%s", turn ? (negative ? " - " : " + ") : negative ? "-" : "");
    if (size != 1 || (!monomial->degree && !monomial->variable)) {
      APPEND(nest->arena, text, "%" PRIu64, size);
      first = false;
    }
    for (int k = 0; k < monomial->degree + (monomial->variable != NULL); k++, first = false)
      APPEND(
          nest->arena, text, "%s%s", first ? "" : "*",
          print_value(nest, k < monomial->degree ? monomial->invariants[k] : monomial->variable));
  }
  return text ? text : "0";
}

static const char *print_loop(struct nest *nest, const struct loop *loop) {
  return arena_print(nest->arena, "  loop %d: depth %d, %s, %s%s\n", loop->index, loop->depth,
                     loop->parallel                                ? "parallel"
                     : nest->wavefront && loop->depth < nest->band ? "wavefront"
                                                                   : "sequential",
                     loop->rectangular       ? "invariant count"
                     : loop_has_extent(loop) ? "inspected count"
                                             : "unknown count",
                     loop->breaks && loop->counter ? ", breaks" : "");
}

static const char *print_access(struct nest *nest, const struct access *access) {
  static const char *const private_kinds[] = {"scratch", "add", "and", "or", "xor", "fadd", "fmul"};
  char *type = LLVMPrintTypeToString(access->type);
  const char *text = arena_print(
      nest->arena, "  %s %s of array %d in loop %d: %s", access->is_write ? "write" : "read", type,
      access->array->index, access->loop->index,
      access->address ? print_form(nest, access->address) : "within its variable");
  LLVMDisposeMessage(type);
  EACH (term, access->split.terms) {
    if (term.ranged && term.value)
      APPEND(nest->arena, text, ", term from %" PRId64 " to %" PRId64, term.low, term.high);
    if (term.bounded_by)
      APPEND(nest->arena, text, ", bounds by probe %d", term.bounded_by - 1);
    if (term.probe != STENCIL_NONE)
      APPEND(nest->arena, text, ", %s by probe %d", term.is_row ? "row" : "term", term.probe);
  }
  EACH (guard, access->guards)
    APPEND(nest->arena, text, ", guard by probe %d", guard);
  EACH (subscript, access->subscripts)
    APPEND(nest->arena, text, ", fits %c%u", subscript.fit.is_signed ? 'i' : 'u',
           subscript.fit.bits);
  if (access->array->private_index != STENCIL_NONE)
    APPEND(nest->arena, text, ", private (%s)", private_kinds[access->array->private_kind]);
  return APPEND(nest->arena, text, "%s%s\n", access->always ? "" : ", conditional",
                (nest->plan ? plan_for(nest, access)->frozen : access->frozen) ? ", frozen" : "");
}

const char *print_description(struct nest *nest) {
  static const char *const kinds[] = {"last value",    "reduction", "extreme", "truth",
                                      "failed assert", "serial",    "term"};
  const char *text = arena_print(nest->arena, "nest in %s on line %u: band %d\n", nest->host_name,
                                 location_line(nest->location), nest->band);
  EACH (loop, nest->loops)
    APPEND(nest->arena, text, "%s", print_loop(nest, loop));
  // One append for each would copy the text over and over.
  LIST(char) lines = {0};
  EACH (access, nest->accesses)
    for (const char *at = print_access(nest, access); *at; at++)
      PUSH(nest->arena, lines, *at);
  APPEND(nest->arena, text, "%.*s", lines.count, lines.count ? lines.items : "");
  EACH (cell, nest->cells)
    APPEND(nest->arena, text, "  %s cell: %s\n", ir_calls(cell, READ_MARKER) ? "read" : "write",
           print_form(nest, form_of(&nest->forms, address_word(operand(cell, 0)), NULL)));
  EACH (probe, nest->probes) {
    APPEND(nest->arena, text, "  probe %d: over", probe_at);
    for (int depth = 0; probe.mask >> depth; depth++)
      if (probe.mask >> depth & 1)
        APPEND(nest->arena, text, " i%d", depth);
    APPEND(nest->arena, text, "%s%s\n", probe.mask ? "" : " nothing",
           probe.loads.count ? ", reads memory" : "");
  }
  EACH (hazard, nest->hazards)
    APPEND(nest->arena, text, "  hazard by probe %d: %s\n", hazard.probe, hazard.reason);
  EACH (result, nest->results)
    APPEND(nest->arena, text, "  result: %s%s\n", result->leader ? "position" : kinds[result->kind],
           result->ordered ? ", ordered" : "");
  return text;
}

static const char *print_sizes(struct nest *nest, const int64_t *sizes, int count) {
  const char *text = NULL;
  for (int depth = 0; depth < count; depth++)
    APPEND(nest->arena, text, "%s%" PRId64, depth ? " x " : "", sizes[depth]);
  return text;
}

// Of one window, or the largest of all.
static const char *print_window(struct nest *nest, const struct window *only) {
  int64_t sizes[STENCIL_MAX_DEPTH] = {0};
  EACH (window, nest->plan->windows)
    for (int depth = 0; depth < nest->grid && (!only || window == only); depth++)
      if (window->high[depth] - window->low[depth] >= sizes[depth])
        sizes[depth] = window->high[depth] - window->low[depth] + 1;
  return print_sizes(nest, sizes, nest->grid);
}

// A marching group's tile has a star for the planes that the runtime chooses.
static const char *print_shape(struct nest *nest, const struct gpu_shape *shape) {
  const char *text = "tile";
  for (int depth = 0; depth < nest->grid; depth++)
    APPEND(nest->arena, text, "%s %s", depth ? " x" : "",
           depth == shape_march(nest, shape)
               ? "*"
               : arena_print(nest->arena, "%" PRId64, shape->tile[depth]));
  APPEND(nest->arena, text, ", %d bytes of local memory, %d threads", shape->local_bytes,
         shape->threads);
  if (shape->run > 1)
    APPEND(nest->arena, text, " with runs of %d points", shape->run);
  if (shape->form == SHAPE_MARCH)
    APPEND(nest->arena, text, ", planes streamed");
  if (shape->form == SHAPE_SEQUENCE)
    return arena_print(nest->arena, "a sequence of %d launches fused in %s", shape->steps, text);
  return shape->steps > 1 ? arena_print(nest->arena, "%d steps fused in %s", shape->steps, text)
                          : text;
}

// Each different shape of a kernel, and the targets that have it.
static const char *print_shapes(struct nest *nest, const char *before, const char *after) {
  const struct gpu_target_list *targets = &nest->options->targets;
  const char *text = "";
  for (int which = 0; which < GPU_VARIANTS; which++)
    for (unsigned first = 0; first < targets->count; first++) {
      const struct gpu_shape *shape = &nest->plan->shapes[which][targets->items[first].kind];
      const char *names = "";
      bool is_new = shape->threads;
      for (unsigned i = 0; is_new && i < targets->count; i++) {
        const char *name = gpu_target_name(&targets->items[i]);
        if (!shape_equals(shape, &nest->plan->shapes[which][targets->items[i].kind]) ||
            strstr(names, name))
          continue;
        is_new = i >= first;
        APPEND(nest->arena, names, "%s%s", *names ? ", " : "", name);
      }
      if (is_new)
        APPEND(nest->arena, text, "%s%s (%s)%s", before, print_shape(nest, shape), names, after);
    }
  return text;
}

// The bytes from lane to lane of each access.
static const char *print_widening(struct nest *nest, const struct widening *widening) {
  const char *text = arena_print(
      nest->arena, "  widened%s, %d presumptions, steps:", widening->has_masks ? " with masks" : "",
      nest->plan->borders->presumptions.count);
  EACH (access, nest->accesses) {
    const struct wide_access *plan = &widening->accesses[access_at];
    APPEND(nest->arena, text, " %s",
           widening_of(widening, access->instruction)->spread == SPREAD_NONE ? "none"
           : plan->looked_up.count ? "any"
                                   : print_form(nest, plan->step));
  }
  return APPEND(nest->arena, text, "\n");
}

const char *print_plan(struct nest *nest) {
  const char *text = "  order:";
  for (int place = 0; place < nest->grid; place++)
    APPEND(nest->arena, text, " i%d", nest->plan->order[place]);
  APPEND(nest->arena, text, "%s\n", nest->plan->bypassing ? "\n  may stream its store" : "");
  if (nest->plan->lanes->widening)
    APPEND(nest->arena, text, "%s", print_widening(nest, nest->plan->lanes->widening));
  if (nest->plan->why_no_gpu)
    return APPEND(nest->arena, text, "  no GPU kernel: %s\n", nest->plan->why_no_gpu);
  APPEND(nest->arena, text, "%s", print_shapes(nest, "  GPU: ", "\n"));
  EACH (window, nest->plan->windows)
    APPEND(nest->arena, text, "  staged: array %d, window %s, %d accesses%s\n",
           window->first->array->index, print_window(nest, window), window->accesses,
           window->bordered ? ", bordered" : "");
  EACH (array, nest->arrays)
    if (plan_bins(nest, array))
      APPEND(nest->arena, text, "  local bins: array %d, %" PRId64 " from %s\n", array->index,
             plan_bins(nest, array)->count, print_form(nest, plan_bins(nest, array)->origin));
  return text;
}

static const char *counted(struct nest *nest, int count, const char *noun) {
  return arena_print(nest->arena, "%d %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *print_lanes(struct nest *nest, int lanes) {
  return lanes > 1
             ? arena_print(nest->arena, "CPU vectors of up to %d lanes", lanes)
             : arena_print(nest->arena, "the CPU kernel is scalar: %s", lanes_why_scalar(nest));
}

const char *print_summary(struct nest *nest, int lanes) {
  const char *text =
      nest->wavefront ? "a wavefront over 2 loops" : counted(nest, nest->grid, "parallel loop");
  if (nest->plan->windows.count)
    APPEND(nest->arena, text, ", window %s", print_window(nest, NULL));

  if (nest->plan->borders && nest->plan->borders->stops.count)
    APPEND(nest->arena, text, ", border split from the interior");
  if (!nest->plan->why_no_gpu)
    APPEND(nest->arena, text, "%s", print_shapes(nest, "; ", ""));
  APPEND(nest->arena, text, "; %s", print_lanes(nest, lanes));
  int subscripts = 0;
  EACH (access, nest->accesses)
    subscripts += access->subscripts.count;
  APPEND(nest->arena, text, "; run-time checks: overlap of %s",
         counted(nest, nest->arrays.count, "array"));
  if (nest->cells.count)
    APPEND(nest->arena, text, " and %s", counted(nest, nest->cells.count, "variable"));
  if (subscripts)
    APPEND(nest->arena, text, ", wrapping of %s", counted(nest, subscripts, "subscript"));
  if (nest->probes.count)
    APPEND(nest->arena, text, ", inspection of %s", counted(nest, nest->probes.count, "value"));
  return text;
}

const char *print_module(struct arena *arena, LLVMModuleRef module) {
  char *text = LLVMPrintModuleToString(module);
  const char *copy = arena_print(arena, "%s", text);
  LLVMDisposeMessage(text);
  return copy;
}

// Of the GPU kernels, those for the first target.
static void print_kernels(struct nest *nest, const struct kernels *kernels) {
  printf("%s", print_module(nest->arena, kernels->cpu));
  for (int which = 0; which < GPU_VARIANTS && !nest->plan->why_no_gpu; which++) {
    LLVMModuleRef neutral = kernels->gpu[which][nest->options->targets.items->kind];
    printf("%s", neutral ? print_module(nest->arena, neutral) : "");
  }
}

void print_stage(struct nest *nest, const struct kernels *kernels) {
  enum stage last = nest->options->last_stage;
  if (last == STAGE_KERNELS) {
    print_kernels(nest, kernels);
  } else if (last >= STAGE_DESCRIBE) {
    printf("%s%s", print_description(nest), last == STAGE_PLAN ? print_plan(nest) : "");
  } else {
    char *text = LLVMPrintValueToString(nest->body);
    puts(text);
    LLVMDisposeMessage(text);
  }
}
