// A value that the loop does not compute is made up on first use: sizes are distinct and moderate,
// and arrays far apart. Branches go the way that such values say, but never out of the loop. So
// pointers that are swapped in variables, in a struct or by `t % 2` all come out as they would run.
#include "passes/plan/step_walk.h"

enum {
  MOST_INSTRUCTIONS = 40000,
  DEEPEST = 64,    // of calls, and of the operands of a value from before the loop
  MOST_VISITS = 3, // of a block in one step, before an inner loop is left
  LARGEST_STRUCT = 256,
  UNIT = 4 // of memory
};

// What has been stored at an address, or else where its unknown contents have been copied from.
struct contents {
  uint64_t value;
  bool is_known;
};

struct frame {
  struct map values, visits;
  struct flow_loop *loop; // the time loop, in its own function
};

struct walker {
  struct arena *arena;
  const struct host_code *code;
  LLVMTargetDataRef layout;
  struct map memory, numbers, globals; // the second has what unknown addresses hold
  struct walk walk;
  uint64_t sizes, others;
  int step, fuel, depth;
};

static const void *key_of(uint64_t address) {
  return (const void *)(uintptr_t)(address | !address);
}

static uint64_t remember(struct walker *walker, struct map *map, const void *key, uint64_t value) {
  uint64_t *kept = map_get(map, key);
  if (!kept)
    map_put(walker->arena, map, key, kept = NEW(walker->arena, uint64_t));
  return *kept = value;
}

static uint64_t make_up(struct walker *walker, LLVMValueRef value) {
  if (is_integer(value))
    return 160 + 7 * walker->sizes++;
  return hash_mix(3, ++walker->others) & 0x7ffffffff000;
}

static struct contents contents_at(const struct walker *walker, uint64_t address) {
  const struct contents *contents = map_get(&walker->memory, key_of(address));
  return contents ? *contents : (struct contents){address, false};
}

static void put(struct walker *walker, uint64_t address, struct contents contents) {
  struct contents *kept = NEW(walker->arena, struct contents);
  *kept = contents;
  map_put(walker->arena, &walker->memory, key_of(address), kept);
}

static uint64_t load(struct walker *walker, uint64_t address, LLVMValueRef value) {
  struct contents contents = contents_at(walker, address);
  if (contents.is_known)
    return contents.value;
  if (is_pointer(value))
    return step_walk_pointer_at(contents.value);
  const uint64_t *number = map_get(&walker->numbers, key_of(contents.value));
  return number
             ? *number
             : remember(walker, &walker->numbers, key_of(contents.value), make_up(walker, value));
}

static uint64_t value_of(struct walker *walker, struct frame *frame, LLVMValueRef value);

static uint64_t add_offset(struct walker *walker, struct frame *frame, LLVMValueRef element) {
  uint64_t address = value_of(walker, frame, operand(element, 0));
  LLVMTypeRef type = LLVMGetGEPSourceElementType(element);
  for (int i = 1; i < LLVMGetNumOperands(element) && is_pointer(element); i++) {
    uint64_t index = value_of(walker, frame, operand(element, i));
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      address += LLVMOffsetOfElement(walker->layout, type, (unsigned)index);
      type = LLVMStructGetTypeAtIndex(type, (unsigned)index);
      continue;
    }
    type = i > 1 ? LLVMGetElementType(type) : type;
    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
      break;
    address += index * LLVMABISizeOfType(walker->layout, type);
  }
  return address;
}

static uint64_t compute(struct walker *walker, struct frame *frame, LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  if (is_offset(value))
    return add_offset(walker, frame, value);
  if (LLVMIsAConstantExpr(value))
    return value_of(walker, frame, operand(value, 0)) +
           (LLVMGetConstOpcode(value) == LLVMAdd ? value_of(walker, frame, operand(value, 1)) : 0);
  if (opcode == LLVMLoad)
    return load(walker, value_of(walker, frame, operand(value, 0)), value);
  if (!opcode || opcode == LLVMPHI || opcode == LLVMAlloca || opcode == LLVMInvoke ||
      opcode == LLVMExtractValue || !LLVMGetNumOperands(value) ||
      (opcode == LLVMCall && !LLVMIsAIntrinsicInst(value)))
    return make_up(walker, value);
  int64_t in[3] = {0};
  uint64_t hash = opcode, result;
  for (int i = 0; i < LLVMGetNumOperands(value) - (opcode == LLVMCall); i++) {
    uint64_t part = value_of(walker, frame, operand(value, i));
    hash = hash_mix(hash, part);
    in[i < 3 ? i : 0] = (int64_t)part;
  }
  if (opcode == LLVMFCmp)
    return 0;
  if (!made_up_compute(value, in, &result))
    return is_integer(value) ? 160 + hash % 160 : hash;
  unsigned unused = is_integer(value) && bits_of(value) < 64 ? 64 - bits_of(value) : 0;
  return (uint64_t)((int64_t)(result << unused) >> unused);
}

static uint64_t value_of(struct walker *walker, struct frame *frame, LLVMValueRef value) {
  if (is_small_constant(value) || LLVMIsAConstantPointerNull(value))
    return is_integer(value) ? (uint64_t)constant_of(value) : 0;
  struct map *map = LLVMIsAConstant(value) ? &walker->globals : &frame->values;
  const uint64_t *known = map_get(map, value);
  if (known)
    return *known;
  uint64_t result =
      ++walker->depth < DEEPEST ? compute(walker, frame, value) : make_up(walker, value);
  walker->depth--;
  return remember(walker, map, value, result);
}

static void note_launch(struct walker *walker, struct frame *frame, struct nest *nest) {
  struct sample *sample = NEW(walker->arena, struct sample);
  *sample = (struct sample){.nest = nest, .seed = 1, .follows_branches = true};
  EACH (input, nest->inputs)
    made_up_give(sample, LLVMGetParam(nest->body, input_at), value_of(walker, frame, input.value));
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (instruction, block) {
      for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef used = operand(instruction, i);
        if (LLVMIsAGlobalVariable(used) || LLVMIsAConstantExpr(used))
          made_up_give(sample, used, value_of(walker, frame, used));
      }
      if (ir_calls(instruction, CELL_MARKER))
        made_up_give(
            sample, instruction,
            load(walker, (uint64_t)made_up_value(sample, operand(instruction, 0)), instruction));
      walker->fuel--;
    }
  if (walker->step >= 0)
    PUSH(walker->arena, walker->walk.launches, {walker->step, sample});
}

static void note_access(struct walker *walker, uint64_t address, bool is_block) {
  if (walker->step >= 0)
    PUSH(walker->arena, walker->walk.accesses, {walker->step, address, is_block});
}

static void run_block_access(struct walker *walker, struct frame *frame, LLVMValueRef call) {
  uint64_t to = value_of(walker, frame, operand(call, 0));
  uint64_t from = value_of(walker, frame, operand(call, 1));
  LLVMValueRef size = operand(call, 2);
  note_access(walker, to, true);
  note_access(walker, from, true);
  if (is_pointer(operand(call, 1)) && is_small_constant(size) &&
      constant_of(size) <= LARGEST_STRUCT)
    for (int64_t at = 0; at < constant_of(size); at += UNIT)
      put(walker, to + at, contents_at(walker, from + at));
}

static uint64_t run_from(struct walker *walker, struct frame *frame, LLVMBasicBlockRef from,
                         LLVMBasicBlockRef block);

static uint64_t run_call(struct walker *walker, struct frame *frame, LLVMValueRef call,
                         LLVMValueRef callee) {
  struct frame inner = {0};
  for (unsigned i = 0; i < LLVMCountParams(callee) && i < LLVMGetNumArgOperands(call); i++)
    remember(walker, &inner.values, LLVMGetParam(callee, i),
             value_of(walker, frame, operand(call, (int)i)));
  walker->depth++;
  uint64_t result = run_from(walker, &inner, NULL, LLVMGetEntryBasicBlock(callee));
  walker->depth--;
  return result;
}

static void run_instruction(struct walker *walker, struct frame *frame, LLVMValueRef instruction) {
  LLVMValueRef callee = map_get(&walker->code->callees, instruction);
  callee = callee ? callee : ir_callee(instruction);
  if (is_access(instruction))
    note_access(walker, value_of(walker, frame, ir_address(instruction)), false);
  if (opcode_of(instruction) == LLVMStore)
    put(walker, value_of(walker, frame, ir_address(instruction)),
        (struct contents){value_of(walker, frame, operand(instruction, 0)), true});
  else if (LLVMIsAMemIntrinsic(instruction))
    run_block_access(walker, frame, instruction);
  else if (callee && !LLVMIsDeclaration(callee) && walker->depth < DEEPEST / 2)
    remember(walker, &frame->values, instruction, run_call(walker, frame, instruction, callee));
  else if (kind_of(instruction) != LLVMVoidTypeKind)
    remember(walker, &frame->values, instruction, compute(walker, frame, instruction));
}

static intptr_t visits_of(const struct frame *frame, LLVMBasicBlockRef block) {
  return (intptr_t)map_get(&frame->visits, block);
}

static bool is_dead_end(const struct frame *frame, LLVMBasicBlockRef block) {
  return opcode_of(terminator_of(block)) == LLVMUnreachable ||
         (frame->loop && !flow_contains(frame->loop, block));
}

static LLVMBasicBlockRef choose_successor(struct walker *walker, struct frame *frame,
                                          LLVMValueRef branch) {
  if (!is_conditional_branch(branch))
    return LLVMGetSuccessor(branch, 0);
  bool holds = value_of(walker, frame, LLVMGetCondition(branch)) & 1;
  LLVMBasicBlockRef taken = LLVMGetSuccessor(branch, !holds),
                    other = LLVMGetSuccessor(branch, holds);
  bool is_worn =
      visits_of(frame, taken) >= MOST_VISITS && visits_of(frame, other) < visits_of(frame, taken);
  return !is_dead_end(frame, other) && (is_worn || is_dead_end(frame, taken)) ? other : taken;
}

// `from` is null after a nest.
static void enter(struct walker *walker, struct frame *frame, LLVMBasicBlockRef from,
                  LLVMBasicBlockRef block) {
  LIST(uint64_t) values = {0};
  EACH_PHI (phi, block)
    PUSH(walker->arena, values,
         from ? value_of(walker, frame, ir_incoming(phi, from)) : make_up(walker, phi));
  LLVMValueRef phi = LLVMGetFirstInstruction(block);
  EACH (value, values) {
    remember(walker, &frame->values, phi, value);
    phi = LLVMGetNextInstruction(phi);
  }
  if (frame->loop && block == flow_header(frame->loop)) {
    walker->step++;
    frame->visits = (struct map){0};
  }
  map_put(walker->arena, &frame->visits, block, (void *)(visits_of(frame, block) + 1));
}

// Returns what the function does.
static uint64_t run_from(struct walker *walker, struct frame *frame, LLVMBasicBlockRef from,
                         LLVMBasicBlockRef block) {
  while (walker->fuel-- > 0 && !is_dead_end(frame, block)) {
    struct nest *nest = map_get(&walker->code->nests, block);
    if (nest) {
      note_launch(walker, frame, nest);
      from = NULL;
      block = nest->host_exit;
      continue;
    }
    enter(walker, frame, from, block);
    if (walker->step == WALKED_STEPS)
      return 0;
    EACH_INSTRUCTION (instruction, block)
      if (opcode_of(instruction) != LLVMPHI && walker->fuel-- > 0)
        run_instruction(walker, frame, instruction);
    LLVMValueRef last = terminator_of(block);
    if (opcode_of(last) == LLVMRet)
      return LLVMGetNumOperands(last) ? value_of(walker, frame, operand(last, 0)) : 0;
    if (!LLVMGetNumSuccessors(last))
      break;
    from = block;
    block = choose_successor(walker, frame, last);
  }
  walker->fuel = 0;
  return 0;
}

// The first step is left out, since many loops do something special in it.
struct walk step_walk(const struct nest *loop, const struct host_code *code) {
  struct walker walker = {.arena = loop->arena,
                          .code = code,
                          .layout = LLVMGetModuleDataLayout(loop->module),
                          .step = -2,
                          .fuel = MOST_INSTRUCTIONS};
  struct flow *flow = flow_analyse(loop->host);
  struct frame frame = {.loop = flow_loop_of(flow, loop->host_header)};
  if (frame.loop && flow_preheader(frame.loop))
    run_from(&walker, &frame, flow_preheader(frame.loop), loop->host_header);
  flow_free(flow);
  return walker.step == WALKED_STEPS ? walker.walk : (struct walk){0};
}
