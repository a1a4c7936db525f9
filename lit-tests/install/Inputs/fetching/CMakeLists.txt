cmake_minimum_required(VERSION 3.16)
project(app C)

# None of this may reach the plugin's build.
add_compile_options(-include ${CMAKE_CURRENT_SOURCE_DIR}/parent.h)
set(CMAKE_C_STANDARD 99)

include(FetchContent)
FetchContent_Declare(ClangStencil GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(ClangStencil)

add_executable(app ../project/main.c ../project/blur.c)
target_link_libraries(app PRIVATE ClangStencil::stencil)
install(TARGETS app)
