// The analyses behind a flow, for the C++ files that use them directly.
#ifndef STENCIL_PASSES_SUPPORT_ANALYSES_H
#define STENCIL_PASSES_SUPPORT_ANALYSES_H

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

struct flow {
  explicit flow(llvm::Function &function)
      : order(&function), dominators(function), loops(dominators),
        library_facts(function.getParent()->getTargetTriple()), library(library_facts),
        assumptions(function), evolution(function, library, assumptions, dominators, loops),
        values(&assumptions, &function.getDataLayout()) {}

  llvm::ReversePostOrderTraversal<llvm::Function *> order;
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::TargetLibraryInfoImpl library_facts;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::ScalarEvolution evolution;
  llvm::LazyValueInfo values;
};

#endif
