# Offers Voxloom::sdk, Voxloom::voxloom, Voxloom::itk, Voxloom::command and voxloom_add_plugin().

# Kernels are embedded as C and compiled as C++, and ITK's package needs C too.
enable_language(C CXX)

include(${CMAKE_CURRENT_LIST_DIR}/VoxloomTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/VoxloomPlugin.cmake)
