voxloom_add_test(conformance_tests
  SOURCES geometry_test.cpp linear_filter_test.cpp measurement_test.cpp pictures_test.cpp
    pointwise_test.cpp rank_filter_test.cpp segmentation_test.cpp threshold_test.cpp)

# Many devices lack these features. The mask does not apply to the CPU.
voxloom_register_test(conformance_tests_masked conformance_tests FILTER "-*/cpu"
  ENVIRONMENT VOXLOOM_MASK_FEATURES=float64)
