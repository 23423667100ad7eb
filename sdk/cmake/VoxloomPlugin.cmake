# voxloom_add_kernels(<target> [KERNELS <file>...] [GPU_KERNELS <file>...] [TEXTS <file>...])
#
# Embeds files in a target. For name.kernel, "name.kernel.h" declares the vx_kernel `name_kernel`.
# KERNELS are free of barriers and are also compiled as C++, which gives them the CPU; GPU_KERNELS
# are not. For each of TEXTS, name.ext.h declares its contents as the string `name_ext`.
function(voxloom_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "KERNELS;GPU_KERNELS;TEXTS")
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated/${target})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedKernel.cmake)
  target_include_directories(${target} PRIVATE ${folder})
  foreach(mode KERNELS GPU_KERNELS TEXTS)
    foreach(file IN LISTS arg_${mode})
      cmake_path(ABSOLUTE_PATH file)
      cmake_path(GET file FILENAME name)
      set(outputs ${folder}/${name}.h ${folder}/${name}.c)
      if(mode STREQUAL "KERNELS")
        list(APPEND outputs ${folder}/${name}.cpp)
      endif()
      add_custom_command(
        OUTPUT ${outputs}
        COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${folder}/${name} -DMODE=${mode} -P ${script}
        DEPENDS ${file} ${script}
        DEPFILE ${folder}/${name}.d
        COMMENT "Embedding ${name}"
        VERBATIM)
      target_sources(${target} PRIVATE ${outputs})
    endforeach()
  endforeach()
endfunction()

# voxloom_add_plugin(<target> SOURCES <file>... [LIBRARIES <library>...] [FOLDER <folder>]
#                    [NAME <name>] [NO_MANIFEST] [KERNELS ...] [GPU_KERNELS ...] [TEXTS ...])
#
# Builds <folder>/<name>.so, which exports the entry point alone, and its manifest. By default the
# name is the target's.
function(voxloom_add_plugin target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_MANIFEST" "FOLDER;NAME"
    "SOURCES;LIBRARIES;KERNELS;GPU_KERNELS;TEXTS")
  if(NOT arg_FOLDER)
    set(arg_FOLDER ${CMAKE_CURRENT_BINARY_DIR})
  endif()
  if(NOT arg_NAME)
    set(arg_NAME ${target})
  endif()
  add_library(${target} MODULE ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE Voxloom::sdk ${arg_LIBRARIES})
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME ${arg_NAME}
    CXX_STANDARD 20
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    LIBRARY_OUTPUT_DIRECTORY ${arg_FOLDER})
  if(NOT MSVC)
    # Fused multiply-adds would make the CPU's results differ from the other devices'.
    target_compile_options(${target} PRIVATE -ffp-contract=off)
  endif()
  if(UNIX AND NOT APPLE)
    target_link_options(${target} PRIVATE
      "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map" "LINKER:--as-needed")
  endif()
  voxloom_add_kernels(${target}
    KERNELS ${arg_KERNELS} GPU_KERNELS ${arg_GPU_KERNELS} TEXTS ${arg_TEXTS})
  if(NOT arg_NO_MANIFEST)
    add_custom_command(TARGET ${target} POST_BUILD
      COMMAND Voxloom::manifest $<TARGET_FILE:${target}> ${arg_FOLDER}/${arg_NAME}.manifest
      BYPRODUCTS ${arg_FOLDER}/${arg_NAME}.manifest
      VERBATIM)
  endif()
endfunction()
