configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_executable(build-image targets/Inputs/build-image.c)
target_link_libraries(build-image PRIVATE stencil-targets LLVM)

# Linked first, such a library takes the place of the embedded runtime.
file(GLOB_RECURSE runtime CONFIGURE_DEPENDS ../rt/*.c)
set(parts ${PROJECT_BINARY_DIR}/passes/runtime.parts)
set_source_files_properties(../rt/api/copies.c PROPERTIES OBJECT_DEPENDS ${parts}
                            COMPILE_OPTIONS "-include;lit-tests/rt/Inputs/groups.h")
function(add_runtime name)
  add_library(${name} STATIC ${runtime})
  add_dependencies(${name} stencil-pipeline)
  add_custom_command(TARGET ${name} POST_BUILD VERBATIM
                     COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rt/Inputs/put-version.sh ${parts}
                             $<TARGET_FILE:${name}>)
endfunction()

# What a test program needs to run a SPIR-V image.
add_runtime(test-opencl)
add_executable(run-kernel targets/Inputs/run-kernel.c)
target_link_libraries(run-kernel PRIVATE test-opencl m)
set_target_properties(run-kernel PROPERTIES ENABLE_EXPORTS ON)

function(add_sanitized_runtime name sanitizers)
  add_runtime(${name})
  target_compile_options(${name} PRIVATE -O1 -UNDEBUG -gline-tables-only -fsanitize=${sanitizers}
                                         -fno-sanitize-recover=all)
endfunction()
add_sanitized_runtime(runtime-asan address,undefined)
add_sanitized_runtime(runtime-tsan thread)
