# The runtime as one module of bitcode for each host. Its flags are fixed, whatever the plugin is
# built with.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)

# The names of its files start with `prefix`. The other arguments are flags.
function(compile_runtime prefix)
  foreach(source ${sources})
    string(REPLACE / . name ${prefix}${source})
    # Programs carry it, so only what repeated launches spend their time in is built for speed.
    # libc's memset is far quicker than the string instruction that -Oz would choose.
    set(level -Oz)
    if(source MATCHES "^(access/inspect|tiling/labels|legality/(by_rows|setups|tables))")
      set(level -Os)
    endif()
    add_custom_command(
      OUTPUT ${name}.bc
      COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${CMAKE_C_COMPILER} ${ARGN} -std=gnu11 -Wall -Wextra
              ${level} -fsigned-char -fno-unroll-loops -fno-builtin-memset -fPIC -D_GNU_SOURCE
              -I${PROJECT_SOURCE_DIR} -MD -MF ${name}.d -emit-llvm -c
              ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc
      DEPENDS ${source}
      DEPFILE ${name}.d
      VERBATIM)
    list(APPEND parts ${name}.bc)
  endforeach()
  add_custom_command(
    OUTPUT ${prefix}runtime.bc
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${parts} -o ${prefix}runtime.bc
    DEPENDS ${parts}
    VERBATIM)
  list(APPEND stencil_runtimes ${CMAKE_CURRENT_BINARY_DIR}/${prefix}runtime.bc)
  set(stencil_runtimes ${stencil_runtimes} PARENT_SCOPE)
endfunction()

foreach(host ${stencil_hosts})
  if(host STREQUAL CMAKE_SYSTEM_PROCESSOR)
    compile_runtime("")
  else()
    compile_runtime(${host}. --target=${host}-linux-gnu)
  endif()
endforeach()
add_custom_target(stencil-runtime DEPENDS ${stencil_runtimes})
set(stencil_runtimes ${stencil_runtimes} PARENT_SCOPE)
