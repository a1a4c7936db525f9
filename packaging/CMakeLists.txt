# What is installed. Each file finds the plugin relative to itself, so the tree can be moved.
set(CMAKE_INSTALL_DOCDIR share/doc/clang-stencil CACHE PATH "Where the manual goes")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

configure_file(clang-stencil.pc.in clang-stencil.pc @ONLY)
configure_file(ClangStencilConfig.cmake.in ClangStencilConfig.cmake @ONLY)
configure_file(clang-stencil.1.in clang-stencil.1 @ONLY)
write_basic_package_version_file(ClangStencilConfigVersion.cmake COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)

set(generated ${CMAKE_CURRENT_BINARY_DIR})
# Wherever the dynamic linker searches this directory, plain -fplugin=stencil.so works.
install(TARGETS stencil DESTINATION ${CMAKE_INSTALL_LIBDIR})
# pkg-config names this link, since Meson takes any flag that ends in .so for a library.
file(CREATE_LINK stencil.so ${generated}/stencil.so.plugin SYMBOLIC)
install(FILES ${generated}/stencil.so.plugin DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${generated}/clang-stencil.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${generated}/ClangStencilConfig.cmake ${generated}/ClangStencilConfigVersion.cmake
              ../cmake/ClangStencilTarget.cmake ../cmake/ClangStencilSources.cmake
              ../cmake/swap-compiler.sh
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ClangStencil)
install(FILES ${generated}/clang-stencil.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ../README.md ../CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../docs ../examples DESTINATION ${CMAKE_INSTALL_DOCDIR})

include(deb.cmake)
