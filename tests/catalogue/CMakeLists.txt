# These compare the command with SciPy, scikit-image and SimpleITK, which ./dev test installs.
file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  string(REPLACE test_ catalogue_ name ${name})
  add_test(NAME ${name} COMMAND ${PROJECT_BINARY_DIR}/python/bin/python -B -m pytest -q -p no:cacheprovider ${module})
  set_tests_properties(${name} PROPERTIES TIMEOUT 3000 ENVIRONMENT
    "VOXLOOM=$<TARGET_FILE:voxloom_cli>;VOXLOOM_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
endforeach()
