# Run by voxloom_add_kernels(). Writes OUTPUT.h and OUTPUT.c for the file INPUT and, when MODE is
# KERNELS, the kernel as host code in OUTPUT.cpp.
cmake_minimum_required(VERSION 3.25)

cmake_path(GET INPUT FILENAME file_name)
cmake_path(GET INPUT STEM name)
cmake_path(GET INPUT PARENT_PATH folder)
string(MAKE_C_IDENTIFIER "${file_name}" symbol)
file(READ "${INPUT}" text)

# No device compiler sees our folders, so each included file is pasted in, once.
set(included "${INPUT}")
while(text MATCHES "#include \"([^\"]+)\"")
  set(directive "${CMAKE_MATCH_0}")
  set(path "${folder}/${CMAKE_MATCH_1}")
  set(contents "")
  if(NOT path IN_LIST included)
    file(READ "${path}" contents)
    list(APPEND included "${path}")
  endif()
  string(REPLACE "${directive}" "${contents}" text "${text}")
endwhile()
list(TRANSFORM included REPLACE " " "\\\\ ")
list(JOIN included " " included)
string(REPLACE " " "\\ " depender "${OUTPUT}.h")
file(WRITE "${OUTPUT}.d" "${depender}: ${included}\n")

function(write_header declaration)
  file(WRITE "${OUTPUT}.h" "#pragma once\n#include <voxloom/abi/kernel.h>\n"
    "#ifdef __cplusplus\nextern \"C\" {\n#endif\nextern ${declaration};\n#ifdef __cplusplus\n}\n#endif\n")
endfunction()

function(as_characters result contents)
  string(HEX "${contents}" digits)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," digits "${digits}")
  set(${result} "{${digits}0}" PARENT_SCOPE)
endfunction()

if(MODE STREQUAL "TEXTS")
  as_characters(characters "${text}")
  write_header("const char ${symbol}[]")
  file(WRITE "${OUTPUT}.c" "#include \"${file_name}.h\"\nconst char ${symbol}[] = ${characters};\n")
  return()
endif()

# The declarations leave the text and become data, and members of the host code's class.
set(pattern "\nVX_(TYPE|CONSTANT|SCALAR|INPUT|OUTPUT|CONST_BUFFER|BUFFER|SHARED)\\(([^)]*)\\)")
string(REGEX MATCHALL "${pattern}" declarations "\n${text}")
string(REGEX REPLACE "${pattern}" "\n" text "\n${text}")
string(SUBSTRING "${text}" 1 -1 text)
set(index 0)
set(type_name "")
foreach(declaration IN LISTS declarations)
  string(REGEX MATCH "${pattern}" declaration "${declaration}")
  set(kind ${CMAKE_MATCH_1})
  string(REGEX REPLACE " *, *" ";" fields "${CMAKE_MATCH_2},int32,0")
  list(GET fields 0 field)
  list(GET fields 1 type)
  list(GET fields 2 length)
  string(APPEND data "static const vx_declaration declaration_${index} = {sizeof(vx_declaration), "
    "VX_DECLARE_${kind}, \"${field}\", \"${type}\", \"${length}\"};\n")
  string(APPEND list "&declaration_${index}, ")
  if(MODE STREQUAL "KERNELS" AND (kind STREQUAL "SHARED" OR (kind STREQUAL "TYPE" AND type_name)))
    message(FATAL_ERROR "${INPUT}: a kernel that also runs as host code has no shared array and at "
      "most one VX_TYPE. List it under GPU_KERNELS and give the operation a native twin.")
  elseif(kind STREQUAL "TYPE")
    set(type_name ${field})
    set(type_index ${index})
  elseif(kind MATCHES "SCALAR|CONSTANT")
    string(APPEND members "const vx::dialect::Register<vx_stored_${type}> ${field} = "
      "vx::value_of<vx_stored_${type}>(vx_values[${index}].scalar);\n")
  else()
    string(APPEND members "vx_stored_${type}* const ${field} = "
      "static_cast<vx_stored_${type}*>(vx_values[${index}].data);\n")
  endif()
  math(EXPR index "${index} + 1")
endforeach()

set(native NULL)
if(MODE STREQUAL "KERNELS")
  set(native ${symbol}_native)
  set(signature "void ${native}(const vx_native_value* values, const int32_t* first, const int32_t* last)")
  string(APPEND data "${signature};\n")
  set(code "#include <voxloom/dialect/native.hpp>\nnamespace {\n")
  set(types none)
  if(type_name)
    set(types uint8 int8 uint16 int16 uint32 int32 uint64 int64 float32 float64)
  endif()
  foreach(type IN LISTS types)
    string(APPEND code "struct Kernel_${type} : vx::dialect::Thread {\n")
    if(type_name)
      string(REGEX MATCH "^(u?)(float|int)([0-9]+)$" type "${type}")
      string(COMPARE EQUAL "${CMAKE_MATCH_1}" "" is_signed)
      string(COMPARE EQUAL "${CMAKE_MATCH_2}" "float" is_float)
      string(APPEND code "using vx_stored_${type_name} = vx_stored_${type};\n"
        "using ${type_name} = vx::dialect::Register<vx_stored_${type}>;\n"
        "#undef ${type_name}_BITS\n#define ${type_name}_BITS ${CMAKE_MATCH_3}\n"
        "#undef ${type_name}_IS_SIGNED\n#define ${type_name}_IS_SIGNED ${is_signed}\n"
        "#undef ${type_name}_IS_FLOAT\n#define ${type_name}_IS_FLOAT ${is_float}\n")
      string(TOUPPER ${type} upper)
      string(APPEND calls "if (values[${type_index}].scalar.type == VX_${upper}) ")
    endif()
    string(APPEND code "${members}#line 1 \"${INPUT}\"\n${text}\n};\n")
    string(APPEND calls "vx::dialect::run<Kernel_${type}>(values, first, last);\n")
  endforeach()
  file(WRITE "${OUTPUT}.cpp" "${code}}\nextern \"C\" ${signature} {\n${calls}}\n")
endif()

as_characters(characters "${text}")
write_header("const vx_kernel ${symbol}")
file(WRITE "${OUTPUT}.c" "#include \"${file_name}.h\"\n${data}"
  "static const vx_declaration* const declarations[] = {${list}NULL};\n"
  "static const char text[] = ${characters};\n"
  "const vx_kernel ${symbol} = {sizeof(vx_kernel), \"${name}\", text, declarations, ${native}};\n")
