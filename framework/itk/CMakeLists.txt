# Header-only, so that it is compiled against the user's ITK. Voxloom itself needs none for it.
add_library(voxloom_itk INTERFACE)
add_library(Voxloom::itk ALIAS voxloom_itk)
set_target_properties(voxloom_itk PROPERTIES EXPORT_NAME itk)
target_include_directories(voxloom_itk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include/voxloom/itk>)
target_link_libraries(voxloom_itk INTERFACE voxloom)

install(TARGETS voxloom_itk EXPORT Voxloom)
install(DIRECTORY include/ DESTINATION include/voxloom/itk)
