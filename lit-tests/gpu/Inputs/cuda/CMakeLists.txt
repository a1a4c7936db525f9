# The stand-in for the CUDA driver that executes PTX. It runs only where it is built.
add_library(cuda-stand-in SHARED compute.c driver.c memory.c parse.c run.c)
set_target_properties(cuda-stand-in PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/cuda-stand-in)
# A test program may define its own `trunc`, so the processor's instructions stand in for libm.
target_compile_options(cuda-stand-in PRIVATE -O2 -march=native -ffp-contract=off -fno-math-errno
                                             -fvisibility=hidden)
target_link_libraries(cuda-stand-in PRIVATE m)
