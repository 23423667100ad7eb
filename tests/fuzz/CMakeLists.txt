# ./dev fuzz builds these as libFuzzer programs. With the tests they are only compiled, so that they
# keep up with the code.
set(targets dicom expression headers items pipeline records tiff zarr)
set(dicom_folder ${PROJECT_SOURCE_DIR}/plugins/formats/dicom)
set(geometry_folder ${PROJECT_SOURCE_DIR}/plugins/ops/geometry)
find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)

if(NOT VOXLOOM_FUZZ)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(fuzz_sources OBJECT ${sources})
  target_include_directories(fuzz_sources PRIVATE ${dicom_folder} ${geometry_folder})
  target_link_libraries(fuzz_sources PRIVATE voxloom_objects format_storage)
  target_compile_options(fuzz_sources PRIVATE -O0)
  target_compile_definitions(fuzz_sources PRIVATE FORMATS_FOLDER="" OPERATIONS_FOLDER="")
  return()
endif()

# The parts of the host that parse, and what they call.
set(sources api/settings.cpp api/settings_files.cpp api/table.cpp
  batch/item_manifest.cpp batch/items.cpp batch/pattern.cpp batch/records.cpp batch/sheet.cpp
  batch/journal.cpp batch/stamps.cpp batch/targets.cpp device/*.cpp diagnostics/*.cpp expr/*.cpp files/*.cpp graph/*.cpp
  image/info.cpp image/table_data.cpp io/file_name.cpp io/formats.cpp io/numbering.cpp io/source_files.cpp pipeline/*.cpp
  plugin/*.cpp threads/*.cpp yaml/*.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/framework/)
file(GLOB sources CONFIGURE_DEPENDS ${sources})
add_library(fuzz_host STATIC ${sources} harness.cpp)
target_include_directories(fuzz_host PUBLIC
  ${PROJECT_SOURCE_DIR}/framework ${PROJECT_SOURCE_DIR}/framework/include)
target_link_libraries(fuzz_host PUBLIC Voxloom::sdk fmt::fmt Boost::headers yaml-cpp ${CMAKE_DL_LIBS})
target_compile_definitions(fuzz_host PUBLIC VOXLOOM_VERSION="${PROJECT_VERSION}"
  FORMATS_FOLDER="${PROJECT_BINARY_DIR}/lib/voxloom" OPERATIONS_FOLDER="${VOXLOOM_FUZZ}/lib/voxloom")
voxloom_precompile(fuzz_host <fmt/format.h>)

add_library(fuzz_reading STATIC reading.cpp)
target_link_libraries(fuzz_reading PUBLIC fuzz_host)

foreach(target IN LISTS targets)
  add_executable(fuzz_${target} ${target}.cpp)
  target_link_libraries(fuzz_${target} PRIVATE fuzz_host)
  target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  # Plugins report their coverage to the program that loads them.
  set_target_properties(fuzz_${target} PROPERTIES ENABLE_EXPORTS ON)
endforeach()
foreach(target IN ITEMS dicom headers tiff zarr)
  target_link_libraries(fuzz_${target} PRIVATE fuzz_reading)
endforeach()
add_dependencies(fuzz_headers format_itk format_itk_more format_nifti format_npy)
add_dependencies(fuzz_tiff format_tiff)
add_dependencies(fuzz_zarr format_zarr)
target_sources(fuzz_records PRIVATE ${geometry_folder}/grids.cpp ${geometry_folder}/transform_file.cpp)
target_include_directories(fuzz_records PRIVATE ${geometry_folder})

# The plugin and its decoder in one process, so that the fuzzer sees the coverage of both.
file(GLOB sources CONFIGURE_DEPENDS ${dicom_folder}/*.cpp ${dicom_folder}/decoder/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(decoders|main)\\.cpp$")
target_sources(fuzz_dicom PRIVATE ${sources})
target_include_directories(fuzz_dicom PRIVATE ${dicom_folder})
target_include_directories(fuzz_dicom SYSTEM PRIVATE ${DICOM_GDCM_INCLUDE_DIR})
target_link_libraries(fuzz_dicom PRIVATE $<TARGET_PROPERTY:format_dicom_decoder,LINK_LIBRARIES>
  format_storage_medical)
