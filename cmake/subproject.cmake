# What FetchContent and add_subdirectory get. The plugin is a tool of the parent's build, not a part
# of it, so it has a build tree of its own, which neither sees nor changes the parent's settings.
include(${CMAKE_CURRENT_LIST_DIR}/ClangStencilTarget.cmake)
if(TARGET ClangStencil::stencil)
  return()
endif()

set(tree ${CMAKE_CURRENT_BINARY_DIR}/release)
clang_stencil_add_target(${tree}/stencil.so ${stencil_clang} FATAL_ERROR problem)
if(problem)
  message(FATAL_ERROR "${problem}")
endif()

# From the parent come only the means to find and run the tools.
string(REPLACE " Multi-Config" "" generator ${CMAKE_GENERATOR})
set(settings "set(CMAKE_MAKE_PROGRAM [[${CMAKE_MAKE_PROGRAM}]] CACHE FILEPATH \"\" FORCE)\n")
set(directories "")
foreach(language C CXX)
  set(launcher CMAKE_${language}_COMPILER_LAUNCHER)
  if(DEFINED ${launcher})
    string(APPEND settings "set(${launcher} [[${${launcher}}]] CACHE STRING \"\" FORCE)\n")
  endif()
  get_filename_component(directory "${CMAKE_${language}_COMPILER}" DIRECTORY)
  list(APPEND directories ${directory})
endforeach()
file(WRITE ${tree}/parent.cmake "${settings}")

# CMake refuses a tree that was made for another checkout, generator or clang.
if(EXISTS ${tree}/CMakeCache.txt)
  load_cache(${tree} READ_WITH_PREFIX old_ CMAKE_HOME_DIRECTORY CMAKE_GENERATOR STENCIL_LLVM)
  if(NOT "${old_CMAKE_HOME_DIRECTORY} ${old_CMAKE_GENERATOR} ${old_STENCIL_LLVM}" STREQUAL
     "${CMAKE_CURRENT_SOURCE_DIR} ${generator} ${stencil_clang_major}")
    file(REMOVE_RECURSE ${tree}/CMakeCache.txt ${tree}/CMakeFiles)
  endif()
endif()

execute_process(
  COMMAND ${CMAKE_COMMAND} -E env --unset=CFLAGS --unset=CXXFLAGS --unset=LDFLAGS
          --unset=CMAKE_TOOLCHAIN_FILE ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_SOURCE_DIR} -B ${tree} -G
          ${generator} -C ${tree}/parent.cmake -DCMAKE_BUILD_TYPE=Release
          -DSTENCIL_LLVM=${stencil_clang_major}
          "-DCMAKE_PROGRAM_PATH=${directories}"
  RESULT_VARIABLE failed
  OUTPUT_QUIET
  ERROR_VARIABLE errors)
if(failed)
  message(FATAL_ERROR "${errors}")
endif()

# Only by this name does Make share its -j with the inner build.
if(generator MATCHES "Makefiles")
  set(build "$(MAKE)" stencil)
else()
  set(build ${CMAKE_COMMAND} --build . --target stencil)
endif()
add_custom_target(clang-stencil-plugin COMMAND ${build} BYPRODUCTS ${tree}/stencil.so
                  WORKING_DIRECTORY ${tree} USES_TERMINAL VERBATIM)
add_dependencies(ClangStencil::stencil clang-stencil-plugin)
