#include "passes/nest/region.h"

#include "passes/nest/refusal.h"
#include "passes/support/counters.h"
#include "passes/support/marker.h"

static int64_t constant_argument(LLVMValueRef begin, int index) {
  return is_small_constant(operand(begin, index)) ? constant_of(operand(begin, index)) : 0;
}

bool region_has_clauses(LLVMValueRef begin) {
  return constant_argument(begin, MARKER_FLAGS) || constant_argument(begin, MARKER_TILE_COUNT) ||
         constant_argument(begin, MARKER_REDUCTION_COUNT);
}

static struct clauses read_clauses(struct arena *arena, LLVMValueRef begin,
                                   const struct clauses *outer) {
  int64_t flags = constant_argument(begin, MARKER_FLAGS);
  struct clauses clauses = {
      .condition = flags & MARKER_HAS_IF ? operand(begin, MARKER_CONDITION) : outer->condition,
      .device = flags & MARKER_HAS_DEVICE ? operand(begin, MARKER_DEVICE) : outer->device,
      .approx = (flags & MARKER_APPROX) || outer->approx,
      .independent = (flags & MARKER_INDEPENDENT) || outer->independent};
  int next = MARKER_FIXED_ARGUMENTS;
  for (int64_t left = constant_argument(begin, MARKER_TILE_COUNT); left > 0; left--)
    PUSH(arena, clauses.tile, constant_argument(begin, next++));
  if (clauses.tile.count == 0)
    clauses.tile = outer->tile;
  for (int64_t left = 3 * constant_argument(begin, MARKER_REDUCTION_COUNT); left > 0; left--)
    PUSH(arena, clauses.reductions, operand(begin, next++));
  EACH (value, outer->reductions)
    PUSH(arena, clauses.reductions, value);
  return clauses;
}

const struct clauses *region_clauses_at(const struct region *region, LLVMMetadataRef location) {
  static const struct clauses none;
  return region &&
                 location_call(location) == location_call(LLVMInstructionGetDebugLoc(region->begin))
             ? &region->clauses
             : &none;
}

// The variable that begin's result is stored in, and that the end markers take.
static LLVMValueRef token_of(LLVMValueRef begin) {
  EACH_USER (user, begin)
    if (opcode_of(user) == LLVMStore)
      return ir_address(user);
  return NULL;
}

bool region_starts_with(const struct region *region, LLVMMetadataRef location) {
  if (region)
    EACH_USER (store, region->begin) {
      LLVMMetadataRef own = LLVMInstructionGetDebugLoc(store);
      return location_line(own) == location_line(location) &&
             location_column(own) == location_column(location) &&
             location_call(own) == location_call(location);
    }
  return false;
}

// Claims all that is reached from the beginning without passing an end.
static void claim_instructions(struct arena *arena, struct region_map *map, struct region *region) {
  LLVMValueRef token = token_of(region->begin);
  struct map seen = {0};
  value_list starts = {0};
  PUSH(arena, starts, LLVMGetNextInstruction(region->begin));
  EACH (start, starts)
    for (LLVMValueRef at = start; at && at != region->begin; at = LLVMGetNextInstruction(at)) {
      if (ir_calls(at, MARKER_END) && operand(at, 0) == token)
        break;
      map_put(arena, &map->innermost, at, region);
      for (unsigned i = 0; LLVMIsATerminatorInst(at) && i < LLVMGetNumSuccessors(at); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(at, i);
        if (!map_get(&seen, next))
          PUSH(arena, starts, LLVMGetFirstInstruction(next));
        map_put(arena, &seen, next, next);
      }
    }
}

struct region_map region_find_all(struct arena *arena, const struct flow *flow) {
  struct region_map map = {0};
  // An outer region begins first, so an inner one takes its instructions over.
  for (int i = 0; i < flow_block_count(flow); i++)
    EACH_INSTRUCTION (instruction, flow_block(flow, i)) {
      if (opcode_of(instruction) != LLVMCall || !ir_calls(instruction, MARKER_BEGIN))
        continue;
      struct region *region = NEW(arena, struct region);
      region->begin = instruction;
      region->parent = map_get(&map.innermost, instruction);
      region->clauses =
          read_clauses(arena, instruction,
                       region_clauses_at(region->parent, LLVMInstructionGetDebugLoc(instruction)));
      claim_instructions(arena, &map, region);
      PUSH(arena, map.regions, region);
    }
  return map;
}

bool region_is_in(LLVMValueRef function) {
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (instruction, block)
      if (ir_calls(instruction, MARKER_BEGIN))
        return true;
  return false;
}

void region_remove(struct arena *arena, LLVMValueRef begin) {
  LLVMValueRef token = token_of(begin);
  value_list users = {0};
  if (token)
    EACH_USER (user, token)
      PUSH(arena, users, user);
  EACH (user, users)
    if (kind_of(user) == LLVMVoidTypeKind)
      LLVMInstructionEraseFromParent(user);
  ir_replace(begin, LLVMConstNull(LLVMTypeOf(begin)));
  if (LLVMIsAAllocaInst(token) && !LLVMGetFirstUse(token))
    LLVMInstructionEraseFromParent(token);
}

static void remove_calls(struct arena *arena, LLVMValueRef function) {
  value_list instructions = ir_instructions(arena, function);
  EACH (call, instructions) {
    if (ir_calls(call, MARKER_BEGIN))
      ir_replace(call, LLVMConstNull(LLVMTypeOf(call)));
    else if (ir_calls(call, MARKER_END))
      LLVMInstructionEraseFromParent(call);
  }
}

void region_remove_markers(struct arena *arena, LLVMModuleRef module) {
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    remove_calls(arena, at);
  for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
    next = LLVMGetNextFunction(function);
    const char *name = ir_name(function);
    if (!LLVMGetFirstUse(function) && LLVMIsDeclaration(function) &&
        (!strncmp(name, MARKER_PREFIX, strlen(MARKER_PREFIX)) || !strcmp(name, MARKER_BEGIN) ||
         !strcmp(name, MARKER_END)))
      LLVMDeleteFunction(function);
  }
}
