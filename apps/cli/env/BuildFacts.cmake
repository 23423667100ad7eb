# What `voxloom env` says about the build. As a script, it notes the commit anew for each build.
if(CMAKE_SCRIPT_MODE_FILE)
  cmake_policy(VERSION 3.25)
  if(EXISTS ${SOURCE}/.git)
    execute_process(COMMAND git --no-optional-locks describe --always --dirty --abbrev=12 --exclude=*
      WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
  file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "const char voxloom_commit[] = \"@commit@\";\n")
  return()
endif()

set(commit_file ${CMAKE_CURRENT_BINARY_DIR}/commit.c)
add_custom_target(voxloom_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_file}
    -P ${CMAKE_CURRENT_LIST_FILE}
  BYPRODUCTS ${commit_file}
  VERBATIM)

# Gathers "name version" of each package that a folder or one below it has found.
function(voxloom_list_packages folder)
  get_property(packages GLOBAL PROPERTY PACKAGES_FOUND)
  foreach(package IN LISTS packages)
    string(TOUPPER ${package} upper)
    get_directory_property(version DIRECTORY ${folder} DEFINITION ${package}_VERSION)
    if(NOT version)
      get_directory_property(version DIRECTORY ${folder} DEFINITION ${upper}_VERSION_STRING)
    endif()
    if(version)
      list(APPEND found "${package} ${version}")
    endif()
  endforeach()
  get_directory_property(below DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner IN LISTS below)
    voxloom_list_packages(${inner})
  endforeach()
  set(found ${found} PARENT_SCOPE)
endfunction()

set(found)
voxloom_list_packages(${PROJECT_SOURCE_DIR})
list(REMOVE_DUPLICATES found)
list(FILTER found EXCLUDE REGEX "^(boost_|ITKInternal)")
list(SORT found CASE INSENSITIVE)
list(JOIN found "\\n" found)
file(GENERATE OUTPUT build_facts_$<CONFIG>.c CONTENT "\
const char voxloom_build_type[] = \"$<CONFIG>\";
const char voxloom_c_compiler[] = \"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\";
const char voxloom_cxx_compiler[] = \"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\";
const char voxloom_packages[] = \"${found}\";
")
target_sources(voxloom_cli PRIVATE
  ${commit_file} ${CMAKE_CURRENT_BINARY_DIR}/build_facts_$<CONFIG>.c)
add_dependencies(voxloom_cli voxloom_commit)
