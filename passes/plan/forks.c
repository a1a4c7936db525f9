#include "passes/plan/forks.h"

static bool is_cut(const struct nest *nest, const struct loop *loop) {
  return loop->depth < nest->band;
}

static LLVMBasicBlockRef exit_of(const struct loop *loop) {
  return LLVMGetSuccessor(terminator_of(loop->header), 1);
}

static LLVMBasicBlockRef parent_of(const struct nest *nest, const struct fork *fork) {
  LLVMBasicBlockRef parent = flow_dominator(nest->flow, fork->block);
  for (const struct loop *loop = nest_loop_of(nest, parent);
       loop && !loop_contains(loop, fork->loop); loop = loop->parent) {
    if (is_cut(nest, loop))
      return loop->latch;
    parent = loop->preheader;
  }
  return parent;
}

static void find_targets(const struct nest *nest, const struct forks *forks, struct fork *fork) {
  LLVMValueRef branch = terminator_of(fork->block);
  LLVMBasicBlockRef first = LLVMGetSuccessor(branch, 0);
  if (is_cut(nest, fork->loop) && fork->block == fork->loop->latch) {
    first = exit_of(fork->loop);
  } else if (LLVMIsConditional(branch) && first != LLVMGetSuccessor(branch, 1) &&
             !(is_cut(nest, fork->loop) && fork->block == fork->loop->header)) {
    fork->test = LLVMGetCondition(branch);
    fork->targets[1] = map_get(&forks->by_block, LLVMGetSuccessor(branch, 1));
  }
  fork->targets[0] = map_get(&forks->by_block, first);
}

struct forks forks_find(struct nest *nest) {
  struct forks forks = {0};
  for (int i = 0; i < flow_block_count(nest->flow); i++) {
    LLVMBasicBlockRef block = flow_block(nest->flow, i);
    const struct loop *loop = nest_loop_of(nest, block);
    if (!loop)
      continue;
    if (opcode_of(terminator_of(block)) != LLVMBr || (is_cut(nest, loop) && loop->breaks) ||
        (is_cut(nest, loop) && block == loop->latch && LLVMIsConditional(terminator_of(block))))
      return (struct forks){0};
    struct fork *fork = NEW(nest->arena, struct fork);
    *fork = (struct fork){
        .block = block, .loop = loop, .heads_loop = !is_cut(nest, loop) && block == loop->header};
    PUSH(nest->arena, forks.all, fork);
    map_put(nest->arena, &forks.by_block, block, fork);
  }
  for (int i = forks.all.count - 1; i >= 0; i--) {
    struct fork *fork = forks.all.items[i];
    find_targets(nest, &forks, fork);
    if (fork->test && !(fork->targets[0] && fork->targets[1]))
      return (struct forks){0};
    fork->parent = map_get(&forks.by_block, parent_of(nest, fork));
    if (fork->parent) {
      fork->next_sibling = fork->parent->first_child;
      fork->parent->first_child = fork;
    }
  }
  return forks;
}

static bool is_below(const struct fork *fork, const struct fork *top) {
  while (fork && fork->parent != top)
    fork = fork->parent;
  return fork != NULL;
}

// Whether every way from its parent leads to it.
static bool is_inevitable(struct nest *nest, const struct fork *goal) {
  LIST(const struct fork *) work = {0};
  struct map seen = {0};
  PUSH(nest->arena, work, goal->parent);
  EACH (fork, work)
    for (int side = 0; side <= (fork->test != NULL); side++) {
      struct fork *next = fork->targets[side];
      if (!is_below(next, goal->parent))
        return false;
      if (next == goal || map_get(&seen, next))
        continue;
      map_put(nest->arena, &seen, next, next);
      PUSH(nest->arena, work, next);
    }
  return true;
}

// Whether all the lanes that were in `top` leave `from` together.
static bool leaves_whole(const struct fork *from, const struct fork *top) {
  if (from->diverges)
    return false;
  while (from != top && !from->narrows)
    from = from->parent;
  return from == top;
}

bool forks_follow(struct nest *nest, const struct forks *forks) {
  bool changed = false;
  EACH (from, forks->all) {
    bool is_masked = from->narrows || (from->parent && from->parent->is_masked);
    changed |= is_masked != from->is_masked;
    from->is_masked = is_masked;
    for (int side = 0; side < 2 && from->targets[side]; side++) {
      struct fork *to = from->targets[side];
      bool repeats = fork_repeats(from, to);
      if (to->narrows || to->collects || leaves_whole(from, repeats ? to : to->parent))
        continue;
      to->collects = !repeats;
      to->narrows = repeats || !is_inevitable(nest, to);
      changed = true;
    }
  }
  return changed;
}
