# Chooses the compilers, whatever CC and CXX say. The runtime is embedded from bitcode, so they must
# be the clang that the plugin is for.
function(stencil_missing what package)
  message(FATAL_ERROR "clang-stencil cannot find ${what}. On Debian: apt-get install ${package}")
endfunction()

set(STENCIL_LLVM ${stencil_clang_major} CACHE STRING "The major version of clang to build for")

if(NOT CMAKE_C_COMPILER)
  find_program(CMAKE_C_COMPILER clang-${stencil_clang_major})
endif()
if(NOT CMAKE_C_COMPILER)
  stencil_missing("clang-${stencil_clang_major} on PATH" clang-${stencil_clang_major})
endif()

# LLVM's own releases have clang-22, but only a plain clang++ beside it.
if(NOT CMAKE_CXX_COMPILER)
  get_filename_component(clang_directory ${CMAKE_C_COMPILER} DIRECTORY)
  find_program(CMAKE_CXX_COMPILER NAMES clang++-${stencil_clang_major} clang++ NAMES_PER_DIR
               HINTS ${clang_directory})
endif()
