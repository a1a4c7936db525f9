add_library(stencil MODULE marker.cpp plugin.cpp pragma.cpp regions.cpp spell.cpp)
set_target_properties(stencil PROPERTIES PREFIX "")
target_link_libraries(stencil PRIVATE llvm-headers stencil-pipeline)
