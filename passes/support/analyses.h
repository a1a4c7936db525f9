// The analyses behind a flow, for the C++ files that use them directly.
#ifndef STENCIL_PASSES_SUPPORT_ANALYSES_H
#define STENCIL_PASSES_SUPPORT_ANALYSES_H

#include "targets/ir/analyses.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LazyValueInfo.h>

struct flow : loop_analyses {
  explicit flow(llvm::Function &function)
      : loop_analyses(function), order(&function), values(&assumptions, &function.getDataLayout()) {
  }

  void simplify_loops(); // into LLVM's simple and closed forms

  llvm::ReversePostOrderTraversal<llvm::Function *> order;
  llvm::LazyValueInfo values;
};

#endif
