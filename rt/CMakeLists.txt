# The runtime as one module of bitcode. Its flags are fixed, whatever the plugin is built with.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
foreach(source ${sources})
  string(REPLACE / . name ${source})
  # Programs carry it, so only what repeated launches spend their time in is built for speed.
  # libc's memset is far quicker than the string instruction that -Oz would choose.
  set(level -Oz)
  if(source MATCHES "^(access/inspect|tiling/labels|legality/(by_rows|setups|tables))")
    set(level -Os)
  endif()
  add_custom_command(
    OUTPUT ${name}.bc
    COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${CMAKE_C_COMPILER} -std=gnu11 -Wall -Wextra ${level}
            -fno-unroll-loops -fno-builtin-memset -fPIC -D_GNU_SOURCE -I${PROJECT_SOURCE_DIR} -MD -MF
            ${name}.d -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc
    DEPENDS ${source}
    DEPFILE ${name}.d
    VERBATIM)
  list(APPEND parts ${name}.bc)
endforeach()
add_custom_command(
  OUTPUT runtime.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${parts} -o runtime.bc
  DEPENDS ${parts}
  VERBATIM)
add_custom_target(stencil-runtime DEPENDS runtime.bc)
