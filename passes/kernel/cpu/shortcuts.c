// The kernel for STENCIL_SHORTCUTS. A block may overwrite what it reads, so its middle stores each
// vector after the loads of the next. Its two ends overlap the middle; they load before it, and
// store after it.
#include "passes/kernel/cpu/widener.h"

enum { ROWS = STENCIL_SHORTCUT_ROWS, ENDS = 2 };

// One row of one store.
struct target {
  const struct access *store;
  int row;
  LLVMValueRef start;   // the pointer for counter zero
  LLVMValueRef waiting; // the variable for the middle's last vector
  LLVMValueRef ends;    // that for the two others
};

struct shortcut {
  struct cpu_builder *builder;
  LIST(struct target) targets;
  LLVMTypeRef type; // of a vector
  LLVMValueRef first, last;
};

static LLVMValueRef build_pointer(const struct shortcut *shortcut, struct target target,
                                  LLVMValueRef column) {
  return build_element(shortcut->builder->ir, target.store->type, target.start, column);
}

static void build_store(const struct shortcut *shortcut, struct target target, LLVMValueRef column,
                        LLVMValueRef variable) {
  LLVMBuilderRef ir = shortcut->builder->ir;
  LLVMSetAlignment(LLVMBuildStore(ir, LLVMBuildLoad2(ir, shortcut->type, variable, ""),
                                  build_pointer(shortcut, target, column)),
                   1);
}

static struct block start_block(const struct shortcut *shortcut, LLVMValueRef column) {
  struct block block = cpu_start_block(shortcut->builder, ROWS, 1, column);
  for (int row = 0; row < ROWS; row++)
    wide_hold_stores(&block.rows[row], 0);
  return block;
}

static void build_ends(const struct shortcut *shortcut) {
  LLVMBuilderRef ir = shortcut->builder->ir;
  struct built_loop sides = build_loop(ir, build_word(ir, 0), build_word(ir, ENDS), 1);
  struct block block =
      start_block(shortcut, LLVMBuildSelect(ir, LLVMBuildIsNull(ir, sides.counter, ""),
                                            shortcut->first, shortcut->last, ""));
  cpu_build_column(&block, block.start, NULL);
  EACH (target, shortcut->targets)
    LLVMBuildStore(ir, wide_stored(&block.rows[target.row], target.store),
                   build_element(ir, shortcut->type, target.ends, sides.counter));
  cpu_mark_repeats(build_loop_end(ir, sides), 1);
}

// Its first iteration has nothing to store, and so stores what is there.
static void build_middle(const struct shortcut *shortcut) {
  LLVMBuilderRef ir = shortcut->builder->ir;
  int64_t lanes = LLVMGetVectorSize(shortcut->type);
  struct target leading = *shortcut->targets.items;
  LLVMValueRef elements = build_op_constant(
      ir, LLVMUDiv, build_to_word(ir, build_pointer(shortcut, leading, shortcut->first)),
      leading.store->size);
  LLVMValueRef start = LLVMBuildNSWSub(ir, build_op_constant(ir, LLVMAdd, shortcut->first, lanes),
                                       build_op_constant(ir, LLVMAnd, elements, lanes - 1), "");
  LLVMValueRef behind = build_variable(ir, build_word_type(ir), "behind");
  LLVMBuildStore(ir, start, behind);
  EACH (target, shortcut->targets) {
    LLVMValueRef old =
        LLVMBuildLoad2(ir, shortcut->type, build_pointer(shortcut, target, start), "");
    LLVMSetAlignment(old, 1);
    LLVMBuildStore(ir, old, target.waiting);
  }

  struct block block = start_block(shortcut, start);
  cpu_start_neighbours(&block);
  struct built_loop loop =
      cpu_open_middle(&block, build_op_constant(ir, LLVMAdd, shortcut->last, lanes - 1));
  cpu_build_middle(&block, loop);
  EACH (target, shortcut->targets) {
    build_store(shortcut, target, build_load_variable(ir, behind), target.waiting);
    LLVMBuildStore(ir, wide_stored(&block.rows[target.row], target.store), target.waiting);
  }
  LLVMBuildStore(
      ir, LLVMBuildNSWAdd(ir, start, build_op_constant(ir, LLVMMul, loop.counter, lanes), ""),
      behind);
  cpu_close_middle(&block, loop);
  EACH (target, shortcut->targets)
    build_store(shortcut, target, build_load_variable(ir, behind), target.waiting);
}

void cpu_build_shortcuts(struct cpu_builder *builder, LLVMValueRef table) {
  struct nest *nest = builder->nest;
  LLVMBuilderRef ir = builder->ir;
  int rows = nest->plan->order[0], columns = nest->plan->order[1];
  int lanes = cpu_block_lanes(builder), stores = 0;
  struct shortcut shortcut = {
      builder, .first = builder->first[columns],
      .last = LLVMBuildNSWSub(ir, builder->end[columns], build_word(ir, lanes), "")};
  struct built_loop blocks = build_loop(ir, builder->first[rows], builder->end[rows], ROWS);
  builder->counters[rows] = blocks.counter;
  table = build_element(ir, LLVMArrayType2(build_word_type(ir), STENCIL_MAX_SHORTCUTS), table,
                        build_op(ir, LLVMSub, blocks.counter, builder->first[rows]));
  EACH (store, nest->accesses) {
    if (!store->is_write)
      continue;
    shortcut.type = LLVMVectorType(store->type, (unsigned)lanes);
    for (int row = 0; row < ROWS; row++)
      PUSH(nest->arena, shortcut.targets,
           {store, row,
            build_load_value(ir, build_pointer_type(ir), table,
                             row * STENCIL_MAX_SHORTCUTS + stores),
            build_variable(ir, shortcut.type, "waiting"),
            build_variable(ir, LLVMArrayType2(shortcut.type, ENDS), "ends")});
    stores++;
  }
  build_ends(&shortcut);
  build_middle(&shortcut);
  EACH (target, shortcut.targets)
    for (int side = 0; side < ENDS; side++)
      build_store(&shortcut, target, side ? shortcut.last : shortcut.first,
                  build_element(ir, shortcut.type, target.ends, build_word(ir, side)));
  build_loop_end(ir, blocks);
}
