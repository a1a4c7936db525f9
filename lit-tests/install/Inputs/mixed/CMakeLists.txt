cmake_minimum_required(VERSION 3.16)
project(app C ${LANGUAGES})

find_package(ClangStencil ${VERSION} REQUIRED)
find_package(ClangStencil REQUIRED)
enable_language(CXX Fortran ASM)

foreach(suffix cpp f90 S)
  file(CONFIGURE OUTPUT empty.${suffix} CONTENT "\n")
endforeach()
add_executable(app ../project/main.c ../project/blur.c empty.cpp empty.f90 empty.S)
target_link_libraries(app PRIVATE ClangStencil::stencil)
