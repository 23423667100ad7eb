find_package(nlohmann_json REQUIRED)

voxloom_bundled_plugin(format_table SOURCES table.cpp
  LIBRARIES format_storage nlohmann_json::nlohmann_json)
