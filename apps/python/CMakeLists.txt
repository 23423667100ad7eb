# The Python package. site/ in the build folder holds it ready to import; a wheel holds the
# component "python" with an ordinary install, all in the folder voxloom/.
if(NOT SKBUILD AND EXISTS ${PROJECT_BINARY_DIR}/python/bin/python)
  set(Python_EXECUTABLE ${PROJECT_BINARY_DIR}/python/bin/python)
endif()
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import nanobind, numpy; print(nanobind.cmake_dir())"
    OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT Python_FOUND OR NOT nanobind_DIR)
  set(level STATUS)
  if(SKBUILD)
    set(level FATAL_ERROR)
  endif()
  message(${level} "The Python package needs Python 3.10 with its headers, nanobind and NumPy")
  return()
endif()
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/site/voxloom)
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(voxloom_python NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(voxloom_python PRIVATE voxloom_presentation)
set_target_properties(voxloom_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH "$ORIGIN/lib")
target_compile_options(nanobind-static PRIVATE -w)

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS voxloom/*)
foreach(path IN LISTS modules ITEMS ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/lib)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
endforeach()

get_property(plugins GLOBAL PROPERTY VOXLOOM_PLUGINS)
add_custom_command(
  OUTPUT ${package}/_catalogue.pyi
  COMMAND ${CMAKE_COMMAND} -E env --unset=VOXLOOM_PLUGIN_PATH
    ${Python_EXECUTABLE} -B -m voxloom.stubs ${package}/_catalogue.pyi
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/site
  DEPENDS voxloom_python ${plugins} voxloom/stubs.py voxloom/_signatures.py
  VERBATIM)
add_custom_target(voxloom_python_stubs ALL DEPENDS ${package}/_catalogue.pyi)

install(TARGETS voxloom_python LIBRARY DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${package}/_catalogue.pyi DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY voxloom/ DESTINATION . COMPONENT python EXCLUDE_FROM_ALL
  PATTERN __pycache__ EXCLUDE)
