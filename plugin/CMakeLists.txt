add_library(stencil MODULE assumption.cpp clauses.cpp function_head.cpp items.cpp marker.cpp
                           near_misses.cpp plugin.cpp pragma.cpp preprocess.cpp regions.cpp
                           spell.cpp system_headers.cpp uses.cpp version.cpp)
set_target_properties(stencil PROPERTIES PREFIX "")
target_link_libraries(stencil PRIVATE llvm-headers stencil-pipeline)

add_custom_command(TARGET stencil POST_BUILD VERBATIM
                   COMMAND ${STENCIL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/weaken.py
                           $<TARGET_FILE:stencil>)
