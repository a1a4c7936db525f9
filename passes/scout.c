#include "passes/scout.h"

#include "passes/support/enclose.h"
#include "passes/support/hotness.h"
#include "passes/support/names.h"

static bool is_users(const struct pipeline_options *options, struct arena *arena,
                     LLVMValueRef function) {
  LLVMMetadataRef scope = LLVMIsDeclaration(function) ? NULL : LLVMGetSubprogram(function);
  LLVMMetadataRef file = scope ? LLVMDIScopeGetFile(scope) : NULL;
  if (!file || !options->is_system_header)
    return file;
  unsigned lengths[2];
  const char *directory = LLVMDIFileGetDirectory(file, &lengths[0]);
  const char *name = LLVMDIFileGetFilename(file, &lengths[1]);
  return !options->is_system_header(options->source,
                                    arena_print(arena, "%.*s", (int)lengths[0], directory),
                                    arena_print(arena, "%.*s", (int)lengths[1], name));
}

static bool is_named(const struct pipeline_options *options, LLVMValueRef function) {
  for (int i = 0; i < options->name_count; i++)
    if (names_match(options->names[i], ir_name(function)))
      return true;
  return false;
}

void scout_start(struct scout *scout, LLVMModuleRef module, const struct pipeline_options *options,
                 bool by_name) {
  struct search *search = &scout->search;
  *scout = (struct scout){0};
  search->module = LLVMCloneModule(module);
  search->builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  search->skips_calls = !by_name;
  struct pipeline_options *own = NEW(&search->arena, struct pipeline_options);
  *own = *options;
  own->last_stage = STAGE_DESCRIBE;
  search->options = own;
  if (options->samples)
    hotness_apply_samples(search->module, options->samples);
  for (LLVMValueRef at = LLVMGetFirstFunction(search->module); at; at = LLVMGetNextFunction(at)) {
    if (!is_users(options, &search->arena, at) ||
        !(by_name ? is_named(options, at) : flow_has_cycle(at)))
      continue;
    if (enclose_obstacle(at))
      PUSH(&search->arena, scout->barred, at);
    else
      PUSH(&search->arena, scout->functions, at);
  }
  EACH (function, scout->functions)
    enclose_function(function);
  search_describe_all(search);
}

void scout_finish(struct scout *scout) {
  EACH (found, scout->search.found)
    search_release(found.nest);
  LLVMDisposeBuilder(scout->search.builder);
  LLVMDisposeModule(scout->search.module);
  arena_free(&scout->search.arena);
}
