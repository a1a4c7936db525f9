# The stand-in for the CUDA driver that executes PTX. It runs only where it is built.
add_library(cuda-stand-in SHARED compute.c driver.c memory.c parse.c run.c)
set_target_properties(cuda-stand-in PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/cuda-stand-in)
# A test program may define its own `trunc`, so the processor's instructions stand in for libm.
set(options -O2 -ffp-contract=off -fno-math-errno -fvisibility=hidden)
target_compile_options(cuda-stand-in PRIVATE -march=native ${options})
target_link_libraries(cuda-stand-in PRIVATE m)

# For the programs that run under qemu-user.
if(aarch64 IN_LIST STENCIL_CROSS)
  get_target_property(sources cuda-stand-in SOURCES)
  add_library(cuda-stand-in-aarch64 SHARED ${sources})
  set_target_properties(cuda-stand-in-aarch64 PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/cuda-stand-in/aarch64)
  target_compile_options(cuda-stand-in-aarch64 PRIVATE --target=aarch64-linux-gnu ${options})
  target_link_options(cuda-stand-in-aarch64 PRIVATE --target=aarch64-linux-gnu)
  target_link_libraries(cuda-stand-in-aarch64 PRIVATE m)
  add_dependencies(cuda-stand-in cuda-stand-in-aarch64)
endif()
