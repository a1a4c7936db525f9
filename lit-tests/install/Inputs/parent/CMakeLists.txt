cmake_minimum_required(VERSION 3.16)
project(app C)

if(DEFINED ENV{CHECKOUT})
  add_subdirectory($ENV{CHECKOUT} clang-stencil)
endif()
add_library(blur ../project/blur.c)
