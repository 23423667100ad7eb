add_library(voxloom_sdk INTERFACE)
add_library(Voxloom::sdk ALIAS voxloom_sdk)
target_include_directories(voxloom_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

add_executable(voxloom-manifest tools/manifest.c)
add_executable(Voxloom::manifest ALIAS voxloom-manifest)
target_link_libraries(voxloom-manifest PRIVATE Voxloom::sdk ${CMAKE_DL_LIBS})

include(cmake/VoxloomPlugin.cmake)

set_target_properties(voxloom_sdk PROPERTIES EXPORT_NAME sdk)
set_target_properties(voxloom-manifest PROPERTIES EXPORT_NAME manifest)
install(TARGETS voxloom_sdk voxloom-manifest EXPORT Voxloom RUNTIME DESTINATION libexec/voxloom)
install(DIRECTORY include/ DESTINATION include)

# The build tree serves as an install too.
function(voxloom_ship folder destination)
  install(DIRECTORY ${folder}/ DESTINATION ${destination})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${folder}/*)
  foreach(file IN LISTS files)
    configure_file(${folder}/${file} ${PROJECT_BINARY_DIR}/${destination}/${file} COPYONLY)
  endforeach()
endfunction()
voxloom_ship(cmake lib/cmake/Voxloom)
voxloom_ship(templates share/voxloom/templates)
