cmake_minimum_required(VERSION 3.16)
project(app C CXX)

find_package(ClangStencil REQUIRED)
add_library(settings INTERFACE)
target_include_directories(settings INTERFACE include)
target_compile_definitions(settings INTERFACE "GREETING=\"two words\"")

add_executable(app ../project/main.c ../project/blur.c by_clang.c by_gcc.c)
target_link_libraries(app PRIVATE settings)
target_compile_options(app PRIVATE -Wall -Werror -Wlogical-op -fipa-pta -fno-tree-pre)
set_target_properties(app PROPERTIES C_STANDARD 99 INTERPROCEDURAL_OPTIMIZATION ON)
stencil_sources(app ../project/blur.c)
stencil_sources(app by_clang.c also_by_clang.cpp ${MORE})
