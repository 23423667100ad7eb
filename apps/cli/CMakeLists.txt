find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(voxloom_cli ${sources})
set_target_properties(voxloom_cli PROPERTIES OUTPUT_NAME voxloom EXPORT_NAME command)
add_executable(Voxloom::command ALIAS voxloom_cli)
target_include_directories(voxloom_cli PRIVATE .)
target_link_libraries(voxloom_cli PRIVATE
  voxloom_presentation Voxloom::sdk Boost::program_options fmt::fmt nlohmann_json::nlohmann_json)
voxloom_precompile(voxloom_cli <fmt/format.h> <nlohmann/json.hpp>)

include(env/BuildFacts.cmake)

install(TARGETS voxloom_cli EXPORT Voxloom RUNTIME DESTINATION bin)
