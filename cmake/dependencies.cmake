# Finds all that the build needs, or names the package that is missing.
foreach(language C CXX)
  if(NOT "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}" MATCHES
     "^Clang ${stencil_clang}[.]")
    message(FATAL_ERROR "clang-stencil must be built by clang ${stencil_clang}, not by "
                        "${CMAKE_${language}_COMPILER}. Configure an empty directory without "
                        "CMAKE_${language}_COMPILER, and clang-${stencil_clang_major} is used.")
  endif()
endforeach()

file(REAL_PATH ${CMAKE_C_COMPILER} clang)
get_filename_component(clang_prefix ${clang}/../.. ABSOLUTE)
find_package(LLVM ${stencil_clang} QUIET CONFIG HINTS ${clang_prefix}
             /usr/lib/llvm-${stencil_clang_major})
if(NOT LLVM_FOUND)
  stencil_missing("the CMake package of LLVM ${stencil_clang}" llvm-${stencil_clang_major}-dev)
endif()

find_path(STENCIL_CLANG_HEADERS clang/Frontend/FrontendPluginRegistry.h PATHS ${LLVM_INCLUDE_DIRS}
          NO_DEFAULT_PATH)
if(NOT STENCIL_CLANG_HEADERS)
  stencil_missing("clang's headers in ${LLVM_INCLUDE_DIRS}" libclang-${stencil_clang_major}-dev)
endif()

find_program(STENCIL_PYTHON python3)
if(NOT STENCIL_PYTHON)
  stencil_missing(python3 python3)
endif()
