// ScalarEvolution with all that it rests on, for C++ code that runs outside a pass manager.
#ifndef STENCIL_TARGETS_IR_ANALYSES_H
#define STENCIL_TARGETS_IR_ANALYSES_H

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

struct loop_analyses {
  explicit loop_analyses(llvm::Function &function)
      : dominators(function), loops(dominators),
        library_facts(function.getParent()->getTargetTriple()), library(library_facts),
        assumptions(function), evolution(function, library, assumptions, dominators, loops) {}

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::TargetLibraryInfoImpl library_facts;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::ScalarEvolution evolution;
};

#endif
