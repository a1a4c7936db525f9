// Finds and describes the nests of a module's regions, and of the functions that those call.
#ifndef STENCIL_PASSES_SEARCH_H
#define STENCIL_PASSES_SEARCH_H

#include "passes/nest/nest.h"
#include "passes/support/bridge.h"

// Of a loop that is refused, or of a region that has no nest.
struct complaint {
  enum diagnostic_kind kind;
  LLVMValueRef function;
  struct refusal refusal;
};
typedef LIST(struct complaint) complaint_list;

struct found {
  struct nest *nest;
  bool quiet;                // it is a second copy of a nest, and gets no remark or dump
  complaint_list complaints; // since the nest before
};

// The caller gives the first four members, and leaves the others zeroed.
struct search {
  LLVMModuleRef module;
  const struct pipeline_options *options;
  LLVMBuilderRef builder;
  bool skips_calls; // it looks only at the loops that are written within a region
  struct arena arena;
  LIST(struct found) found;
  complaint_list complaints;   // since the last nest
  LIST(struct nest *) refused; // the outermost loops that hold no nest
  LIST(struct nest *) on_host; // all that were tried and refused
  struct searcher *searcher;
};

// Adds a body to the module for each nest, and a copy of each function in which it looks for one.
void search_describe_all(struct search *search);
// Of a function with a region.
bool search_has_nest(const struct search *search, LLVMValueRef function);
// By call, the copies that search_settle_copies may put in.
struct map search_callees(struct search *search);
void search_report(complaint_list complaints);
// Deletes the body. What the nest says of its host stays valid.
void search_release(struct nest *nest);
// Makes the regions call the copies that have nests, and deletes the others.
void search_settle_copies(const struct search *search);
// Then undoes the regions that have no nest, as in host/idle.h.
void search_free_idle_regions(const struct search *search);

#endif
