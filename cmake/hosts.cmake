# The architectures whose programs the plugin can accelerate: this machine's, and then any others.
set(stencil_architectures x86_64 aarch64)
set(STENCIL_CROSS "" CACHE STRING "Other architectures to compile for: x86_64 or aarch64")

set(stencil_hosts ${CMAKE_SYSTEM_PROCESSOR} ${STENCIL_CROSS})
list(REMOVE_DUPLICATES stencil_hosts)
foreach(host ${stencil_hosts})
  if(NOT host IN_LIST stencil_architectures)
    message(FATAL_ERROR "clang-stencil is for x86_64 and aarch64, not for ${host}.")
  endif()
  if(NOT host STREQUAL CMAKE_SYSTEM_PROCESSOR)
    execute_process(COMMAND ${CMAKE_C_COMPILER} --target=${host}-linux-gnu -fsyntax-only
                            ${PROJECT_SOURCE_DIR}/rt/base/status.c -I${PROJECT_SOURCE_DIR}
                            -D_GNU_SOURCE
                    RESULT_VARIABLE failed ERROR_QUIET)
    if(failed)
      string(REPLACE x86_64 amd64 debian ${host})
      string(REPLACE aarch64 arm64 debian ${debian})
      stencil_missing("the C library's headers for ${host}" libc6-dev-${debian}-cross)
    endif()
  endif()
endforeach()
