# The Debian package, for CPack.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME clang-stencil)
set(CPACK_PACKAGE_CONTACT "The clang-stencil maintainers" CACHE STRING "The package's maintainer")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Put \"#pragma stencil\" before a loop and compile with -fplugin=stencil.so.
The loop then runs on CPU vectors and threads, or on an NVIDIA, AMD or OpenCL
device, and its results keep the same bits. Programs need no library from
this package.")
set(CPACK_DEBIAN_PACKAGE_VERSION ${PROJECT_VERSION}+clang${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)

# The plugin takes LLVM's symbols from the clang that loads it, so dpkg-shlibdeps cannot see that
# dependency. A later patch release keeps those symbols; an earlier one may lack some.
math(EXPR next_minor "${LLVM_VERSION_MINOR} + 1")
set(clang clang-${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "${clang} (>= 1:${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}.${LLVM_VERSION_PATCH}~), \
${clang} (<< 1:${LLVM_VERSION_MAJOR}.${next_minor}~)")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Without lld there are no AMD images, and without libclc no `approx` on NVIDIA and AMD.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "lld-${LLVM_VERSION_MAJOR}, libclc-${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, pkgconf, ocl-icd-libopencl1")

set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb-staging.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
