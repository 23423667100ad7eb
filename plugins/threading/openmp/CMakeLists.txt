find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT OpenMP_CXX_FOUND)
  voxloom_skip_plugin("The compiler lacks OpenMP")
endif()

voxloom_bundled_plugin(threading_openmp SOURCES openmp.cpp LIBRARIES OpenMP::OpenMP_CXX)
