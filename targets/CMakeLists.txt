file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(FILTER sources EXCLUDE REGEX "/device/[^/]*$")
add_library(stencil-targets STATIC ${sources})
target_link_libraries(stencil-targets PUBLIC llvm-headers)

# The exact functions are embedded as bitcode, once for each precision and each host's way to pass
# a complex number. They are optimised as part of the kernel that calls them. Bitcode records the
# path of its source, so that is relative.
set(exact gpu/device/exact.c)
foreach(host ${stencil_architectures})
  foreach(width 32 64)
    set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/exact${width}.${host}.bc)
    add_custom_command(
      OUTPUT ${bitcode}
      COMMAND ${CMAKE_C_COMPILER} --target=${host}-linux-gnu -std=c11 -Wall -Wextra -ffreestanding
              -ffp-contract=off -fno-math-errno -O1 -Xclang -disable-llvm-passes -Xclang
              -disable-lifetime-markers -DWIDTH=${width} -emit-llvm -c ${exact} -o ${bitcode}
      DEPENDS ${exact}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
      VERBATIM)
    target_sources(stencil-targets PRIVATE ${bitcode})
    set_property(SOURCE gpu/libraries.c APPEND PROPERTY OBJECT_DEPENDS ${bitcode})
  endforeach()
endforeach()
set_property(SOURCE gpu/libraries.c PROPERTY COMPILE_DEFINITIONS
                                             "BITCODE_DIRECTORY=\"${CMAKE_CURRENT_BINARY_DIR}\"")
target_compile_definitions(stencil-targets PRIVATE "LLVM_TOOLS=\"${LLVM_TOOLS_BINARY_DIR}\"")
