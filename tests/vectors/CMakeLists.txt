# For ./dev check vectors.
find_package(hwy REQUIRED)
add_library(vector_cap MODULE vector_cap.cpp)
target_link_libraries(vector_cap PRIVATE hwy::hwy)
set_target_properties(vector_cap PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
