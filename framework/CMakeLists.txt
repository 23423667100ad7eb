find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)

# The unit tests link these objects, to reach what the library hides.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(voxloom_objects OBJECT ${sources})
set_target_properties(voxloom_objects PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(voxloom_objects PUBLIC . include)
target_compile_definitions(voxloom_objects PRIVATE VOXLOOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(voxloom_objects
  PUBLIC Voxloom::sdk fmt::fmt
  PRIVATE Boost::headers yaml-cpp Threads::Threads ${CMAKE_DL_LIBS})
voxloom_add_kernels(voxloom_objects
  GPU_KERNELS execute/map.kernel
  TEXTS ${PROJECT_SOURCE_DIR}/sdk/include/voxloom/dialect/library.kernel)
voxloom_precompile(voxloom_objects <fmt/format.h>)

add_library(voxloom SHARED)
add_library(Voxloom::voxloom ALIAS voxloom)
target_link_libraries(voxloom PRIVATE voxloom_objects)
target_include_directories(voxloom PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(voxloom PUBLIC cxx_std_20)
set_target_properties(voxloom PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)

install(TARGETS voxloom EXPORT Voxloom LIBRARY DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)

add_subdirectory(itk)
