# A project of its own, for ./dev check mingw: each header of the SDK alone, and the templates.
cmake_minimum_required(VERSION 3.25)
project(MingwCheck LANGUAGES C CXX)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
add_compile_options(-Wall -Wextra -Wno-sign-compare -Wno-missing-field-initializers -Werror)
cmake_path(SET sdk NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../../sdk)
add_subdirectory(${sdk} sdk)

file(GLOB_RECURSE headers RELATIVE ${sdk}/include ${sdk}/include/*.h ${sdk}/include/*.hpp)
list(REMOVE_ITEM headers voxloom/sdk/itk.hpp) # It needs ITK.
add_library(headers OBJECT)
target_link_libraries(headers PRIVATE Voxloom::sdk)
foreach(header IN LISTS headers)
  string(REPLACE ".h" ".c" source alone/${header})
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n")
  target_sources(headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${source})
endforeach()

# The backend's template starts a compiler through POSIX. No manifest can be made on another system.
foreach(kind expression format host kernel reduction)
  file(GLOB kernels ${sdk}/templates/${kind}/*.kernel)
  foreach(language c cpp)
    voxloom_add_plugin(${kind}_${language} NO_MANIFEST
      SOURCES ${sdk}/templates/${kind}/plugin.${language} KERNELS ${kernels})
  endforeach()
endforeach()
