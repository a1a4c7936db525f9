# Defines ClangStencil::stencil, for an installed plugin and for one that is built as a subproject.
include_guard(GLOBAL)
cmake_policy(VERSION 3.15...3.25)
include("${CMAKE_CURRENT_LIST_DIR}/ClangStencilSources.cmake")

function(clang_stencil_complain_if_unused severity)
  get_property(has_sources GLOBAL PROPERTY clang_stencil_has_sources)
  get_property(complaints GLOBAL PROPERTY clang_stencil_complaints)
  if(NOT has_sources)
    message(${severity} "${complaints}Or name the files to accelerate with stencil_sources().")
  endif()
endfunction()

# Sets `problem` to a message, and defines nothing, if there is no clang `version` at all. If none of
# the project's compilers is that, and it never calls stencil_sources(), that is a message of
# `severity`. If only one of the two is not, that is a warning.
function(clang_stencil_add_target plugin version severity problem)
  set_property(GLOBAL PROPERTY clang_stencil_plugin "${plugin}")
  set_property(GLOBAL PROPERTY clang_stencil_version ${version})
  string(REGEX MATCH "^[0-9]+" major ${version})
  set(driver_C clang-${major})
  set(driver_CXX clang++-${major})
  set(complaints "")
  set(usable FALSE)
  foreach(language C CXX)
    set(compiler "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
    if(compiler MATCHES "^Clang ${version}[.]")
      set(usable TRUE)
    elseif(CMAKE_${language}_COMPILER_ID)
      string(APPEND complaints
             "clang-stencil needs clang ${version}, but the ${language} compiler is ${compiler}. "
             "Configure an empty directory with "
             "-DCMAKE_${language}_COMPILER=${driver_${language}}\n")
    endif()
  endforeach()
  if(complaints AND NOT usable)
    clang_stencil_find_clang(${version} clang)
    if(NOT clang)
      set(${problem} "${complaints}" PARENT_SCOPE)
      return()
    endif()
    set_property(GLOBAL PROPERTY clang_stencil_complaints "${complaints}")
    if(CMAKE_VERSION VERSION_LESS 3.19)
      clang_stencil_complain_if_unused(STATUS)
    else()
      cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
                                               CALL clang_stencil_complain_if_unused ${severity})")
    endif()
  elseif(complaints)
    message(WARNING "${complaints}Until then, loops in that language are not accelerated.")
  endif()
  set(${problem} "" PARENT_SCOPE)

  # This asks for each source, so it holds for a language that the project enables later.
  set(conditions "")
  foreach(language C CXX)
    set(found "$<${language}_COMPILER_VERSION>")
    string(CONCAT condition "$<AND:$<COMPILE_LANG_AND_ID:${language},Clang>,"
                  "$<VERSION_GREATER_EQUAL:${found},${version}>,"
                  "$<VERSION_LESS:${found},${version}.999>>")
    list(APPEND conditions "${condition}")
  endforeach()
  list(JOIN conditions "," conditions)

  # The second flag lists the plugin among an object's headers, so a new plugin rebuilds it.
  add_library(ClangStencil::stencil INTERFACE IMPORTED GLOBAL)
  foreach(flag -fplugin -Xclang=-fdepfile-entry)
    target_compile_options(ClangStencil::stencil INTERFACE
                           "$<$<OR:${conditions}>:${flag}=${plugin}>")
  endforeach()
endfunction()
