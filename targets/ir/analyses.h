// ScalarEvolution with all that it rests on, for C++ code that runs outside a pass manager, and in
// any version of LLVM.
#ifndef STENCIL_TARGETS_IR_ANALYSES_H
#define STENCIL_TARGETS_IR_ANALYSES_H

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

inline llvm::TargetLibraryInfoImpl library_facts_of(const llvm::Module &module) {
  return llvm::TargetLibraryInfoImpl(llvm::Triple(module.getTargetTriple()));
}

struct scev_expander : llvm::SCEVExpander {
  explicit scev_expander(llvm::ScalarEvolution &evolution, const char *name = "")
#if LLVM_VERSION_MAJOR >= 22
      : SCEVExpander(evolution, name){}
#else
      : SCEVExpander(evolution, evolution.getDataLayout(), name) {
  }
#endif
};

inline void move_before(llvm::Instruction &instruction, llvm::Instruction &place) {
  instruction.moveBefore(*place.getParent(), place.getIterator());
}

struct loop_analyses {
  explicit loop_analyses(llvm::Function &function)
      : dominators(function), loops(dominators),
        library_facts(library_facts_of(*function.getParent())), library(library_facts),
        assumptions(function), evolution(function, library, assumptions, dominators, loops) {}

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::TargetLibraryInfoImpl library_facts;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::ScalarEvolution evolution;
};

#endif
