voxloom_bundled_plugin(ops_tables SOURCES sheet.cpp tables.cpp)
