// Whether `a * x + y` is fused depends on the function that it ends up in. A *crossing* is a call
// that may be inlined into a function with more target features, and so may change the callee's
// bits. A kernel is compiled before LLVM's inliner runs, and launches and copies of functions
// change what that chooses. So its choices for the plain build are found out first, and carried out
// here.
#include "passes/normalise/crossings.h"

#include "passes/support/bridge.h"
#include "passes/support/call_graph.h"
#include "passes/support/marker.h"

struct set {
  value_list items;
  struct map members;
};

struct crossings {
  struct arena *arena;
  value_list functions;  // those with a body, callees first
  struct map recursive;  // as a call_walk has it
  struct set concerned;  // the functions whose size or number of callers the passes may change
  value_list pointed_to; // those of them whose address is taken
  struct set mixed;      // those that have a crossing, or may get one by inlining their like
  struct set inlined;
};

static void add(struct arena *arena, struct set *set, LLVMValueRef function) {
  if (map_get(&set->members, function))
    return;
  map_put(arena, &set->members, function, function);
  PUSH(arena, set->items, function);
}

static bool has(const struct set *set, LLVMValueRef function) {
  return function && map_get(&set->members, function);
}

static const char *features_of(LLVMValueRef function) {
  return ir_string_attribute(function, "target-features");
}

// The wrappers of _FORTIFY_SOURCE name no features.
static bool differs(LLVMValueRef callee, LLVMValueRef caller) {
  return *features_of(callee) && strcmp(features_of(callee), features_of(caller)) != 0;
}

static bool has_features_of(struct arena *arena, LLVMValueRef caller, LLVMValueRef callee) {
  const char *offered = arena_print(arena, ",%s,", features_of(caller));
  for (const char *at = features_of(callee); (at = strchr(at, '+')); at++)
    if (!strstr(offered, arena_print(arena, ",%.*s,", (int)strcspn(at, ","), at)))
      return false;
  return true;
}

static bool has_call_attribute(LLVMValueRef call, const char *name) {
  return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, ir_attribute_kind(name));
}

// `flatten` marks the calls.
static bool is_forced(LLVMValueRef call, LLVMValueRef callee) {
  return has_call_attribute(call, "alwaysinline") || ir_has_attribute(callee, "alwaysinline");
}

static LLVMValueRef caller_of(LLVMValueRef call) {
  return LLVMGetBasicBlockParent(block_of(call));
}

static bool may_inline(struct arena *arena, LLVMValueRef call, LLVMValueRef callee) {
  return !LLVMIsDeclaration(callee) && !has_call_attribute(call, "noinline") &&
         (is_forced(call, callee) ||
          (!ir_has_attribute(callee, "noinline") && !bridge_is_interposable(callee))) &&
         (!differs(callee, caller_of(call)) || has_features_of(arena, caller_of(call), callee));
}

static bool is_indirect(LLVMValueRef call) {
  return (opcode_of(call) == LLVMCall || opcode_of(call) == LLVMInvoke) && !ir_callee(call) &&
         !LLVMIsAInlineAsm(LLVMGetCalledValue(call));
}

static bool follows_any(LLVMValueRef call) {
  return ir_callee(call);
}

static bool has_several_targets(LLVMModuleRef module) {
  LLVMValueRef first = NULL;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function) || !*features_of(function))
      continue;
    if (first && differs(function, first))
      return true;
    first = function;
  }
  return false;
}

static void list_functions(struct crossings *crossings, LLVMModuleRef module) {
  struct call_walk walk = {.arena = crossings->arena, .follows = follows_any};
  for (LLVMValueRef root = LLVMGetFirstFunction(module); root; root = LLVMGetNextFunction(root)) {
    value_list more = LLVMIsDeclaration(root) ? (value_list){0} : call_graph_walk(&walk, root);
    EACH (function, more)
      PUSH(crossings->arena, crossings->functions, function);
  }
  crossings->recursive = walk.recursive;
}

static void add_indirect_callers(struct crossings *crossings) {
  EACH (function, crossings->functions)
    EACH_BLOCK (block, function)
      EACH_INSTRUCTION (call, block)
        if (is_indirect(call))
          add(crossings->arena, &crossings->concerned, function);
}

// Those with a pragma, all that they call, and all that call any of these.
static void find_concerned(struct crossings *crossings, LLVMModuleRef module) {
  static const char *const markers[] = {MARKER_BEGIN, MARKER_OPEN, MARKER_DIRECTIVE};
  struct arena *arena = crossings->arena;
  struct call_walk walk = {.arena = arena, .follows = follows_any};
  for (size_t i = 0; i < sizeof markers / sizeof *markers; i++)
    if (LLVMGetNamedFunction(module, markers[i]))
      EACH_USER (marker, LLVMGetNamedFunction(module, markers[i])) {
        value_list reached = call_graph_walk(&walk, caller_of(marker));
        EACH (function, reached)
          add(arena, &crossings->concerned, function);
      }
  EACH (function, crossings->concerned.items) {
    bool is_pointed_to = false;
    EACH_USER (user, function)
      if (ir_callee(user) == function)
        add(arena, &crossings->concerned, caller_of(user));
      else
        is_pointed_to = true;
    if (is_pointed_to && !crossings->pointed_to.count)
      add_indirect_callers(crossings);
    if (is_pointed_to)
      PUSH(arena, crossings->pointed_to, function);
  }
}

static bool is_crossing(const struct crossings *crossings, LLVMValueRef call) {
  LLVMValueRef named = ir_callee(call);
  value_list callees = is_indirect(call) ? crossings->pointed_to
                                         : (value_list){&named, has(&crossings->concerned, named)};
  EACH (callee, callees)
    if (differs(callee, caller_of(call)) && may_inline(crossings->arena, call, callee))
      return true;
  return false;
}

// Whether a call and all that it brings must be inlined, whatever they cost.
static bool is_foregone(LLVMValueRef call) {
  if (!ir_callee(call) || !is_forced(call, ir_callee(call)))
    return false;
  EACH_BLOCK (block, ir_callee(call))
    EACH_INSTRUCTION (inner, block)
      if (is_indirect(inner) || (ir_callee(inner) && !LLVMIsDeclaration(ir_callee(inner))))
        return false;
  return true;
}

// Returns whether any crossing is up to the inliner's costs.
static bool find_mixed(struct crossings *crossings) {
  bool is_open = false;
  EACH (function, crossings->concerned.items)
    EACH_BLOCK (block, function)
      EACH_INSTRUCTION (call, block)
        if (is_crossing(crossings, call)) {
          add(crossings->arena, &crossings->mixed, function);
          is_open |= !is_foregone(call);
        }
  EACH (function, crossings->mixed.items)
    EACH_USER (call, function)
      if (ir_callee(call) == function && may_inline(crossings->arena, call, function))
        add(crossings->arena, &crossings->mixed, caller_of(call));
  return is_open;
}

struct unsettled {
  LLVMValueRef call;
  const struct forecast_body *within; // or null if the forecast has no trace of it
};

struct settler {
  struct crossings *crossings;
  const struct forecast_body *whole, *latest;
  LIST(struct unsettled) calls;
};

static void add_unsettled(void *context, LLVMValueRef call) {
  struct settler *settler = context;
  PUSH(settler->crossings->arena, settler->calls, {call, settler->latest});
}

// Two calls that LLVM has merged leave no trace, but then nothing calls their callee any more. The
// same holds for a call that never happens, where inlining does no harm while it stays small.
static bool has_vanished(const struct settler *settler, LLVMValueRef call) {
  enum { MOST_CALLS = 2000 };
  LLVMValueRef callee = ir_callee(call);
  return callee && settler->calls.count < MOST_CALLS &&
         !forecast_still_calls(settler->whole, callee) &&
         !map_get(&settler->crossings->recursive, callee) &&
         may_inline(settler->crossings->arena, call, callee);
}

static void settle(struct settler *settler, struct unsettled next) {
  struct crossings *crossings = settler->crossings;
  LLVMValueRef call = next.call;
  settler->latest = next.within ? forecast_at(next.within, call) : NULL;
  LLVMValueRef callee = settler->latest ? forecast_function(settler->latest) : ir_callee(call);
  bool crosses =
      callee ? !LLVMIsDeclaration(callee) && differs(callee, caller_of(call)) : is_indirect(call);
  if (!crosses && !has(&crossings->mixed, callee))
    return;
  if ((settler->latest || has_vanished(settler, call)) &&
      bridge_inline_for_good(call, callee, add_unsettled, settler))
    add(crossings->arena, &crossings->inlined, callee);
  else if (crosses && callee ? !is_forced(call, callee) : crosses)
    ir_add_attribute(call, "noinline", 0);
}

static void settle_calls(struct crossings *crossings, const struct forecast_body *whole) {
  struct settler settler = {.crossings = crossings, .whole = whole, .latest = whole};
  EACH_BLOCK (block, forecast_function(whole))
    EACH_INSTRUCTION (call, block)
      if (is_crossing(crossings, call) || has(&crossings->mixed, ir_callee(call)))
        add_unsettled(&settler, call);
  EACH (call, settler.calls)
    settle(&settler, call);
}

void crossings_settle(struct arena *arena, LLVMModuleRef module,
                      const struct plain_pipeline *pipeline) {
  if (!has_several_targets(module))
    return;
  struct crossings crossings = {.arena = arena};
  list_functions(&crossings, module);
  find_concerned(&crossings, module);
  bool is_open = find_mixed(&crossings);
  if (!crossings.mixed.items.count)
    return;
  struct forecast *forecast = forecast_make(module, is_open ? pipeline : NULL);
  // Callers come first, so that what they inline is still as the forecast knew it.
  for (int i = crossings.functions.count - 1; i >= 0; i--) {
    LLVMValueRef function = crossings.functions.items[i];
    if (has(&crossings.mixed, function) && forecast_of(forecast, function))
      settle_calls(&crossings, forecast_of(forecast, function));
  }
  forecast_free(forecast);
  for (int i = crossings.functions.count - 1; i >= 0; i--)
    if (has(&crossings.inlined, crossings.functions.items[i]))
      bridge_delete_if_unused(crossings.functions.items[i]);
}
