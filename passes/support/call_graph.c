#include "passes/support/call_graph.h"

struct frame {
  struct frame *caller;
  LLVMValueRef function, next; // the instruction to go on with, or null once all are done
  bool is_left;
};

static struct frame *enter(struct call_walk *walk, struct frame *caller, LLVMValueRef function) {
  struct frame *frame = map_get(&walk->seen, function);
  if (frame) {
    if (!frame->is_left)
      map_put(walk->arena, &walk->recursive, function, function);
    return caller;
  }
  frame = NEW(walk->arena, struct frame);
  *frame = (struct frame){.caller = caller,
                          .function = function,
                          .next = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function))};
  map_put(walk->arena, &walk->seen, function, frame);
  return frame;
}

static LLVMValueRef next_in_function(LLVMValueRef instruction) {
  if (!LLVMIsATerminatorInst(instruction))
    return LLVMGetNextInstruction(instruction);
  LLVMBasicBlockRef block = LLVMGetNextBasicBlock(block_of(instruction));
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

value_list call_graph_walk(struct call_walk *walk, LLVMValueRef function) {
  value_list order = {0};
  for (struct frame *frame = enter(walk, NULL, function); frame;) {
    LLVMValueRef instruction = frame->next;
    if (!instruction) {
      PUSH(walk->arena, order, frame->function);
      frame->is_left = true;
      frame = frame->caller;
      continue;
    }
    frame->next = next_in_function(instruction);
    LLVMValueRef callee = ir_callee(instruction);
    if (callee && !LLVMIsDeclaration(callee) && walk->follows(instruction))
      frame = enter(walk, frame, callee);
  }
  return order;
}
