// Costs are in instructions for one point, with registers of 32 bytes. LLVM's cost model knows
// neither the latency of a recurrence nor that a rare branch is skipped.
#include "passes/plan/widening_cost.h"

#include "passes/describe/accesses.h"
#include "passes/normalise/errors.h"
#include "passes/plan/lanes.h"
#include "passes/support/bridge.h"

enum { REGISTER_BYTES = 32, TRIPS = 16, DIVISION = 6, CALL = 4, LATENCY = 12, MISPREDICTION = 12 };

struct cost {
  double scalar, vector, lane; // `vector` is paid once for all lanes, and `lane` for each
};

struct pace {
  double work, wait;
};

static struct cost cost_of_access(const struct widening *widening, const struct fork *fork,
                                  const struct access *access, bool is_dense) {
  const struct wide_access *plan = &widening->accesses[access->index];
  if (plan->partner)
    return (struct cost){1, 1, 2.0 / TRIPS};
  if (plan->elements && !(fork->is_masked && access->size < (int)sizeof(float)))
    return (struct cost){1, (plan->elements == 1 ? 1 : 3) + 2 * fork->is_masked, 0};
  if (plan->flip)
    return (struct cost){3, 6, 0};
  if (plan->may_be_near)
    return (struct cost){1, 4, 0.5};
  if (plan->elements || (plan->may_be_dense && is_dense))
    return (struct cost){1, 3, 0.75};
  return (struct cost){1 + plan->looked_up.count / 2.0, 2 * plan->looked_up.count,
                       (plan->looked_up.count ? 3.5
                        : access->is_write    ? 2
                                              : 1.5) +
                           fork->is_masked};
}

static struct cost cost_of(struct nest *nest, const struct widening *widening,
                           const struct fork *fork, LLVMValueRef value, bool is_dense) {
  LLVMOpcode opcode = opcode_of(value);
  if (nest_access(nest, value))
    return cost_of_access(widening, fork, nest_access(nest, value), is_dense);
  if (opcode == LLVMPHI)
    return (struct cost){0, fork->collects, 0};
  if (opcode == LLVMFDiv || ir_calls(value, "llvm.sqrt") || lanes_is_quotient(value))
    return (struct cost){DIVISION, (1 + lanes_is_quotient(value)) * DIVISION, 0};
  if (is_division(value) && !bridge_is_speculatable(value))
    return (struct cost){DIVISION, 0, DIVISION + 3};
  // A call itself costs the same either way, and one under a test is taken to be rare.
  if (opcode == LLVMFRem ||
      (opcode == LLVMCall && !widening_intrinsic(value) && !ir_calls(value, ERROR_MARKER)))
    return (struct cost){0, 1,
                         flow_dominates(nest->flow, fork->block, fork->loop->latch) ? CALL : 0};
  return (struct cost){opcode != LLVMSExt && opcode != LLVMZExt && opcode != LLVMTrunc, 1, 0};
}

// What LLVM would gain by vectorising an inner loop along itself. Members of structs need shuffles.
static double gain_alone(const struct nest *nest, const struct loop *loop) {
  enum { MOST_MEMBERS = 8 };
  bool can = loop->depth >= nest->band && !loop->children && loop->parallel && loop->counter &&
             !loop->breaks;
  bool is_dense = true;
  EACH_PHI (phi, loop->header)
    can &= is_integer(phi);
  EACH (access, nest->accesses) {
    if (access->loop != loop)
      continue;
    int64_t stride = accesses_constant_stride(access, loop->depth);
    can &= access->address && (is_zero(access->split.strides[loop->depth])
                                   ? !access->split.terms.count
                                   : stride && stride <= (int64_t)MOST_MEMBERS * access->size);
    is_dense &= stride <= access->size;
  }
  return !can ? 1 : is_dense ? 4 : 2;
}

// Scalar code mispredicts a comparison of data, but seldom a test for NaN or the end of a loop.
static bool is_hard_to_predict(const struct fork *fork) {
  return fork->diverges && opcode_of(fork->test) == LLVMFCmp &&
         LLVMGetFCmpPredicate(fork->test) != LLVMRealUNO &&
         LLVMGetFCmpPredicate(fork->test) != LLVMRealORD;
}

bool widening_pays(struct nest *nest, const struct widening *widening, bool is_dense) {
  double scalar = nest->results.count, vector = CALL * nest->results.count,
         lanes = (double)REGISTER_BYTES / widening->bytes;
  struct pace *of_loops = NEW_ARRAY(nest->arena, struct pace, nest->loops.count);
  EACH (fork, widening->forks.all) {
    double trips = 1, idle = 1;
    for (const struct fork *above = fork; above; above = above->parent) {
      trips *= above->heads_loop ? TRIPS : 1;
      idle = above->narrows ? 1.5 : idle;
    }
    double test = fork->diverges ? 3 : 0;
    double along = lanes_has_long_run(nest, fork->loop, nest->plan->order[nest->band - 1])
                       ? 4
                       : gain_alone(nest, fork->loop);
    struct cost sum = {test + MISPREDICTION * is_hard_to_predict(fork), test, 0};
    EACH_INSTRUCTION (value, fork->block) {
      if (!widening_of(widening, value)->is_wanted)
        continue;
      struct cost cost = cost_of(nest, widening, fork, value, is_dense);
      sum = (struct cost){sum.scalar + cost.scalar, sum.vector + cost.vector, sum.lane + cost.lane};
    }
    scalar += trips * sum.scalar / along;
    of_loops[fork->loop->index].work += trips * sum.scalar;
    EACH_PHI (phi, fork->block)
      if (fork->heads_loop && !is_integer(phi) && widening_of(widening, phi)->is_wanted)
        of_loops[fork->loop->index].wait = trips * LATENCY;
    vector += trips * idle * (sum.vector / lanes + sum.lane);
  }
  // Scalar code waits for what a loop carries, unless it has enough else to do meanwhile.
  for (int i = 0; i < nest->loops.count; i++)
    scalar += of_loops[i].wait > of_loops[i].work ? of_loops[i].wait - of_loops[i].work : 0;
  return vector < 0.85 * scalar;
}
