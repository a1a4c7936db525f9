#include "targets/cpu/strides.h"

#include "targets/ir/analyses.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr int most_elements = 4;

// Stores of each lane in turn, with no other access between them.
struct Scatter {
  Value *vector;
  SmallVector<StoreInst *> stores;
};

bool stores_lane(Instruction &instruction, Value *&vector, uint64_t lane) {
  auto *store = dyn_cast<StoreInst>(&instruction);
  return store && store->isSimple() &&
         match(store->getValueOperand(), m_ExtractElt(m_Value(vector), m_SpecificInt(lane)));
}

void find_scatters(BasicBlock &block, unsigned vector_bytes, SmallVectorImpl<Scatter> &found) {
  Scatter open{};
  for (Instruction &instruction : block) {
    Value *vector = nullptr;
    if (!instruction.mayReadOrWriteMemory())
      continue;
    if (stores_lane(instruction, vector, open.stores.size()) && vector == open.vector)
      open.stores.push_back(cast<StoreInst>(&instruction));
    else if (stores_lane(instruction, vector, 0))
      open = {vector, {cast<StoreInst>(&instruction)}};
    else
      open = {};
    if (open.vector &&
        open.stores.size() * open.vector->getType()->getScalarSizeInBits() ==
            8 * uint64_t{vector_bytes} &&
        open.stores.size() == cast<FixedVectorType>(open.vector->getType())->getNumElements())
      found.push_back(std::exchange(open, {}));
  }
}

// From one lane to the next, or zero.
int elements_apart(const Scatter &scatter, ScalarEvolution &evolution) {
  int64_t size = scatter.vector->getType()->getScalarSizeInBits() / 8, stride = 0;
  for (size_t lane = 1; lane < scatter.stores.size(); lane++) {
    std::optional<APInt> bytes = evolution.computeConstantDifference(
        evolution.getSCEV(scatter.stores[lane]->getPointerOperand()),
        evolution.getSCEV(scatter.stores[lane - 1]->getPointerOperand()));
    if (!bytes || (lane > 1 && bytes->getSExtValue() != stride))
      return 0;
    stride = bytes->getSExtValue();
  }
  return size && stride > 0 && stride % size == 0 && stride / size <= most_elements
             ? static_cast<int>(stride / size)
             : 0;
}

// The last store ends with the last lane, so that a load of the next element need not wait for it.
void build_stores(const Scatter &scatter, int elements) {
  IRBuilder<> builder(scatter.stores.back());
  int width = static_cast<int>(scatter.stores.size()), span = (width - 1) * elements + 1;
  for (int done = 0; done < span; done += width) {
    int start = std::min(done, span - width);
    SmallVector<int> lanes;
    SmallVector<Constant *> mask;
    for (int place = start; place < start + width; place++) {
      lanes.push_back(place / elements);
      mask.push_back(builder.getInt1(place % elements == 0 && place >= done));
    }
    builder.CreateMaskedStore(builder.CreateShuffleVector(scatter.vector, lanes),
                              builder.CreateConstGEP1_32(scatter.vector->getType()->getScalarType(),
                                                         scatter.stores[0]->getPointerOperand(),
                                                         start),
                              Align(1), ConstantVector::get(mask));
  }
}

} // namespace

void strides_mask_stores(LLVMValueRef kernel, unsigned vector_bytes) {
  Function &function = *unwrap<Function>(kernel);
  SmallVector<Scatter> scatters;
  for (BasicBlock &block : function)
    find_scatters(block, vector_bytes, scatters);
  if (scatters.empty())
    return;
  loop_analyses analyses(function);
  SmallVector<WeakTrackingVH> old;
  for (const Scatter &scatter : scatters) {
    int elements = elements_apart(scatter, analyses.evolution);
    if (!elements)
      continue;
    build_stores(scatter, elements);
    for (StoreInst *store : scatter.stores) {
      old.append(store->op_begin(), store->op_end());
      store->eraseFromParent();
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(old);
}
