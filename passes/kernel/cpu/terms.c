// The points store the terms of serial results, each term in an array of its own, so they still
// vectorise. The arrays are the runtime's, or else the kernel's own: then it makes the updates
// after every few points, so that the processor overlaps their latency with the next points.
#include "passes/kernel/cpu/builder.h"
#include "passes/kernel/cpu/kernel.h"
#include "passes/support/bridge.h"

enum { SHORT_CHUNK = STENCIL_SEGMENT };

// Where the terms of each result start, if their arrays have room for `room` points and the first
// is at `position`.
static LLVMValueRef *locate(const struct nest *nest, LLVMValueRef arrays, LLVMValueRef room,
                            LLVMValueRef position) {
  LLVMBuilderRef ir = nest->builder;
  LLVMValueRef *starts = NEW_ARRAY(nest->arena, LLVMValueRef, nest->results.count);
  EACH (term, nest->results)
    if (term->kind == RESULT_TERM) {
      starts[term_at] = build_element(ir, term->type, arrays, position);
      arrays = build_element(ir, term->type, arrays, room);
    }
  return starts;
}

static LLVMValueRef build_update(const struct nest *nest, LLVMValueRef update, LLVMValueRef running,
                                 const LLVMValueRef *starts, LLVMValueRef position) {
  LLVMBuilderRef ir = nest->builder;
  LLVMValueRef wide = LLVMBuildFPCast(ir, running, LLVMTypeOf(update), "");
  LLVMValueRef operands[] = {wide, wide, wide};
  EACH (term, nest->results)
    if (term->feeds == update) {
      operands[term->place] = LLVMBuildLoad2(
          ir, term->type, build_element(ir, term->type, starts[term_at], position), "");
      LLVMSetAlignment(operands[term->place], 1);
    }
  wide = opcode_of(update) == LLVMCall ? build_intrinsic(ir, "llvm.fma", 3, operands)
                                       : build_op(ir, opcode_of(update), operands[0], operands[1]);
  return LLVMBuildFPCast(ir, wide, LLVMTypeOf(running), "");
}

static void copy_serial(const struct nest *nest, LLVMValueRef to, LLVMValueRef from) {
  EACH (result, nest->results)
    if (result->kind == RESULT_SERIAL)
      build_store_value(nest->builder,
                        build_load_value(nest->builder, result->type, from, result->word), to,
                        result->word);
}

static LLVMValueRef new_state(const struct nest *nest, LLVMValueRef initial) {
  LLVMValueRef state = build_variable(
      nest->builder, LLVMArrayType2(build_word_type(nest->builder), nest->state_words), "serial");
  copy_serial(nest, state, initial);
  return state;
}

static void build_updates(const struct nest *nest, LLVMValueRef state, const LLVMValueRef *starts,
                          LLVMValueRef count) {
  enum { UNROLLED = 4 };
  LLVMBuilderRef ir = nest->builder;
  struct built_loop loop = build_loop(ir, build_word(ir, 0), count, 1);
  EACH (result, nest->results) {
    if (result->kind != RESULT_SERIAL)
      continue;
    LLVMValueRef running = build_load_value(ir, result->type, state, result->word);
    EACH (update, result->updates)
      running = build_update(nest, update, running, starts, loop.counter);
    build_store_value(ir, running, state, result->word);
  }
  LLVMContextRef context = build_context(ir);
  LLVMMetadataRef unrolled =
      ir_loop_property(context, "llvm.loop.unroll.count", ir_number(context, UNROLLED));
  bridge_set_loop_properties(build_loop_end(ir, loop), &unrolled, 1);
}

LLVMValueRef kernel_cpu_build_adder(struct nest *nest, LLVMModuleRef module, const char *name) {
  enum { STATE, TERMS, ROOM, COUNT, PARAMETERS };
  LLVMBuilderRef ir = nest->builder;
  LLVMTypeRef pointer = build_pointer_type(ir), word = build_word_type(ir);
  LLVMValueRef function = build_new_function(ir, module, name, NULL, PARAMETERS,
                                             (LLVMTypeRef[]){pointer, pointer, word, word});
  LLVMValueRef state = new_state(nest, LLVMGetParam(function, STATE));
  build_updates(
      nest, state,
      locate(nest, LLVMGetParam(function, TERMS), LLVMGetParam(function, ROOM), build_word(ir, 0)),
      LLVMGetParam(function, COUNT));
  copy_serial(nest, LLVMGetParam(function, STATE), state);
  LLVMBuildRetVoid(ir);
  return function;
}

static LLVMValueRef given_or(const struct cpu_builder *builder, int shift, LLVMValueRef otherwise) {
  LLVMBuilderRef ir = builder->ir;
  LLVMValueRef given = builder->shifts[shift];
  return LLVMBuildSelect(ir, LLVMBuildIsNull(ir, given, ""), otherwise,
                         build_from_word(ir, given, LLVMTypeOf(otherwise)), "");
}

void cpu_start_terms(struct cpu_builder *builder, LLVMValueRef state) {
  struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  struct terms *terms = builder->terms = NEW(nest->arena, struct terms);
  LLVMTypeRef byte = LLVMInt8TypeInContext(build_context(ir));
  LLVMValueRef own =
      build_variable(ir, LLVMArrayType2(byte, (uint64_t)nest->term_bytes * CHUNK), "terms");
  LLVMSetAlignment(own, LINE_BYTES);
  terms->arrays = given_or(builder, STENCIL_TERMS, own);
  terms->room = given_or(builder, STENCIL_TERM_ROOM, build_word(ir, CHUNK));
  terms->home = given_or(builder, STENCIL_SERIAL_STATE, state);
  terms->state = new_state(nest, terms->home);
  terms->position = build_variable(ir, build_word_type(ir), "position");
  LLVMBuildStore(ir, builder->shifts[STENCIL_FIRST_TERM], terms->position);
}

LLVMValueRef cpu_open_terms(struct cpu_builder *builder) {
  LLVMBuilderRef ir = builder->ir;
  struct terms *terms = builder->terms;
  terms->starts =
      locate(builder->nest, terms->arrays, terms->room, build_load_variable(ir, terms->position));
  return LLVMBuildSelect(ir, LLVMBuildIsNull(ir, builder->shifts[STENCIL_SERIAL_STATE], ""),
                         build_word(ir, CHUNK), build_word(ir, SHORT_CHUNK), "");
}

void cpu_store_terms(const struct cpu_builder *builder, const struct partial *state,
                     LLVMValueRef position) {
  LLVMBuilderRef ir = builder->ir;
  EACH (term, builder->nest->results) {
    if (term->kind != RESULT_TERM)
      continue;
    LLVMValueRef store =
        LLVMBuildStore(ir, state[term_at].value,
                       build_element(ir, term->type, builder->terms->starts[term_at], position));
    LLVMSetAlignment(store, 1);
    cpu_mark_parallel(builder, store, nest_root(builder->nest), 0);
  }
}

void cpu_close_terms(const struct cpu_builder *builder, LLVMValueRef count) {
  LLVMBuilderRef ir = builder->ir;
  const struct terms *terms = builder->terms;
  LLVMValueRef taken = LLVMBuildSelect(ir, LLVMBuildIsNull(ir, builder->shifts[STENCIL_TERMS], ""),
                                       build_word(ir, 0), count, "");
  LLVMBuildStore(ir, build_op(ir, LLVMAdd, build_load_variable(ir, terms->position), taken),
                 terms->position);
  LLVMBasicBlockRef after =
      build_if(ir, LLVMBuildIsNotNull(ir, builder->shifts[STENCIL_SERIAL_STATE], ""), "updates");
  build_updates(builder->nest, terms->state, terms->starts, count);
  build_fall_into(ir, after);
}

void cpu_end_terms(const struct cpu_builder *builder) {
  copy_serial(builder->nest, builder->terms->home, builder->terms->state);
}
