cmake_minimum_required(VERSION 3.20)

include(cmake/version.cmake)
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/subproject.cmake)
  return()
endif()

include(cmake/compiler.cmake)
project(ClangStencil VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Clang plugin that runs C loops on CPU threads and GPUs")
include(cmake/dependencies.cmake)
include(cmake/hosts.cmake)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_options(-Wall -Wextra -fsigned-char)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})

# Headers only: a plugin uses the LLVM of the program that loads it.
add_library(llvm-headers INTERFACE)
target_include_directories(llvm-headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(llvm-headers INTERFACE -fvisibility=hidden
                                              $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)

add_subdirectory(rt)
add_subdirectory(targets)
add_subdirectory(passes)
add_subdirectory(plugin)
add_subdirectory(packaging)

if(EXISTS ${PROJECT_SOURCE_DIR}/lit-tests) # the fuzzer and the benchmarks use this too
  add_subdirectory(lit-tests/gpu/Inputs/cuda EXCLUDE_FROM_ALL)
endif()

option(STENCIL_TESTS "Configure the tests" OFF)
if(STENCIL_TESTS)
  add_subdirectory(lit-tests)
endif()
