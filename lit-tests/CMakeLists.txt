configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_executable(build-image targets/Inputs/build-image.c)
target_link_libraries(build-image PRIVATE stencil-targets LLVM)
