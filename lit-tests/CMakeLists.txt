configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_executable(build-image targets/Inputs/build-image.c)
target_link_libraries(build-image PRIVATE stencil-targets LLVM)

# What a test program needs to run a SPIR-V image.
file(GLOB_RECURSE runtime CONFIGURE_DEPENDS ../rt/*.c)
add_library(test-opencl STATIC ${runtime})

add_executable(run-kernel targets/Inputs/run-kernel.c)
target_link_libraries(run-kernel PRIVATE test-opencl m)
set_target_properties(run-kernel PROPERTIES ENABLE_EXPORTS ON)

# The runtime under sanitizers. Linked whole, and first, it takes the place of the embedded one.
function(add_sanitized_runtime name sanitizers)
  add_library(${name} STATIC ${runtime})
  target_compile_options(${name} PRIVATE -O1 -UNDEBUG -gline-tables-only -fsanitize=${sanitizers}
                                         -fno-sanitize-recover=all)
endfunction()
add_sanitized_runtime(runtime-asan address,undefined)
add_sanitized_runtime(runtime-tsan thread)
