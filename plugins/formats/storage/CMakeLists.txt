# What the format plugins share, included as "storage/<name>.hpp".
add_library(format_storage INTERFACE)
target_include_directories(format_storage INTERFACE ..)
target_link_libraries(format_storage INTERFACE Voxloom::sdk)
