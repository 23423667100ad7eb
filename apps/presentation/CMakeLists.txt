# What the command and the Python package both show.
find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

add_library(voxloom_presentation STATIC html.cpp outline.cpp plan_page.cpp plan_text.cpp text.cpp)
target_include_directories(voxloom_presentation PUBLIC ..)
target_link_libraries(voxloom_presentation
  PUBLIC Voxloom::voxloom
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
