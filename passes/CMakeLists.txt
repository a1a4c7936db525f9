add_executable(embed-runtime emit/tools/embed_runtime.c)
target_link_libraries(embed-runtime PRIVATE stencil-targets LLVM)

set(runtime ${CMAKE_CURRENT_BINARY_DIR}/runtime.parts)
add_custom_command(
  OUTPUT ${runtime}
  COMMAND embed-runtime ${runtime} ${stencil_runtimes}
  DEPENDS embed-runtime stencil-runtime ${stencil_runtimes}
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c support/*.cpp)
list(FILTER sources EXCLUDE REGEX "/tools/[^/]*$")
add_library(stencil-pipeline STATIC ${sources} ${runtime})
target_link_libraries(stencil-pipeline PUBLIC stencil-targets)
set_source_files_properties(${runtime} PROPERTIES HEADER_FILE_ONLY ON)
set_source_files_properties(emit/runtime.c PROPERTIES OBJECT_DEPENDS ${runtime}
                            COMPILE_DEFINITIONS "RUNTIME_ASSEMBLY=\"${runtime}\"")

# opt cannot load a library that refers to clang.
add_library(stencil-passes MODULE opt.cpp)
set_target_properties(stencil-passes PROPERTIES PREFIX "")
target_link_libraries(stencil-passes PRIVATE stencil-pipeline)
