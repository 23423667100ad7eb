find_package(TBB 2021 CONFIG QUIET)
if(NOT TBB_FOUND)
  voxloom_skip_plugin("oneTBB was not found")
endif()

voxloom_bundled_plugin(threading_tbb SOURCES tbb.cpp LIBRARIES TBB::tbb)
