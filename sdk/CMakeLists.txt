add_library(voxloom_sdk INTERFACE)
add_library(Voxloom::sdk ALIAS voxloom_sdk)
target_include_directories(voxloom_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

add_executable(voxloom-manifest tools/manifest.c)
add_executable(Voxloom::manifest ALIAS voxloom-manifest)
target_link_libraries(voxloom-manifest PRIVATE Voxloom::sdk ${CMAKE_DL_LIBS})

include(cmake/VoxloomPlugin.cmake)

install(DIRECTORY include/ DESTINATION include)
