set(layers "")
foreach(layer tbb openmp)
  if(TARGET threading_${layer})
    string(APPEND layers " ${layer}")
  endif()
endforeach()
set_source_files_properties(contract_test.cpp fork_test.cpp layers_test.cpp sharing_test.cpp
  PROPERTIES COMPILE_DEFINITIONS "VOXLOOM_PLUGIN_LAYERS=\"${layers}\"")

voxloom_add_test(threads_context SOURCES fork_test.cpp layers_test.cpp sharing_test.cpp)
voxloom_add_test(threads_contract SOURCES contract_test.cpp LIBRARIES voxloom_objects)
