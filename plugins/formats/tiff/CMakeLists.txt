find_package(nlohmann_json REQUIRED)
find_package(TIFF 4.5 QUIET)
find_package(pugixml QUIET)
if(NOT TIFF_FOUND OR NOT pugixml_FOUND)
  voxloom_skip_plugin("TIFF needs libtiff 4.5 and pugixml (libtiff-dev, libpugixml-dev)")
endif()

voxloom_bundled_plugin(format_tiff
  SOURCES handle.cpp imagej.cpp lsm.cpp ome.cpp ome_planes.cpp ome_set.cpp page.cpp page_reader.cpp
    plugin.cpp pyramid.cpp reader.cpp series.cpp shaped.cpp writer.cpp
  LIBRARIES format_storage_regions nlohmann_json::nlohmann_json pugixml::pugixml TIFF::TIFF)
