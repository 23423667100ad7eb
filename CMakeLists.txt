cmake_minimum_required(VERSION 3.25)
project(Voxloom VERSION 1.0.0 LANGUAGES C CXX
  DESCRIPTION "Microscopy and medical image processing on the CPU and on GPUs")

option(VOXLOOM_TESTS "Build the tests" OFF)
option(VOXLOOM_SDK_ONLY "Offer only what a plugin needs to build, which depends on nothing" OFF)
option(VOXLOOM_WERROR "Treat compiler warnings as errors" OFF)
option(VOXLOOM_REQUIRE_ALL "Fail when a plugin's libraries are missing, instead of leaving it out" OFF)
set(VOXLOOM_WITHOUT "" CACHE STRING "Folders of plugins/ to leave out, such as ops/itk;backends/cuda")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Vector code asks for -O3 itself; everywhere else it only costs build time.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wshadow -Wno-sign-compare -Wno-missing-field-initializers -ffp-contract=off)
if(VOXLOOM_WERROR)
  add_compile_options(-Werror)
endif()

# A program that fetches Voxloom without naming a build type still wants fast filters.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2)
endif()

# The build tree has the layout of an install: bin/, lib/ and lib/voxloom/.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")

# Parsing the standard library is most of the time that a small file takes to compile.
function(voxloom_precompile target)
  set(headers <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <list> <map> <memory>
    <mutex> <optional> <set> <span> <sstream> <string> <thread> <utility> <variant> <vector> ${ARGN})
  list(TRANSFORM headers REPLACE "^<(.*)>$" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

add_subdirectory(sdk)
if(NOT VOXLOOM_SDK_ONLY)
  add_subdirectory(framework)
  add_subdirectory(plugins)
  add_subdirectory(apps)
  if(NOT PROJECT_IS_TOP_LEVEL)
    # Building only the program's own target must still give it plugins.
    get_property(plugins GLOBAL PROPERTY VOXLOOM_PLUGINS)
    add_dependencies(voxloom ${plugins})
  endif()
endif()
add_subdirectory(packaging)

if(VOXLOOM_TESTS)
  enable_testing()
  add_subdirectory(tests)
elseif(VOXLOOM_FUZZ) # The ordinary build's folder, which ./dev fuzz gives.
  add_subdirectory(tests/fuzz)
endif()
