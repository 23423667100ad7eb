voxloom_bundled_plugin(ops_pointwise SOURCES arithmetic.cpp logic.cpp plugin.cpp selection.cpp)
