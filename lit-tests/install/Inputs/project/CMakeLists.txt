cmake_minimum_required(VERSION 3.16)
project(app C)

find_package(ClangStencil 0.1 REQUIRED)
add_executable(app main.c blur.c)
target_link_libraries(app PRIVATE ClangStencil::stencil)
