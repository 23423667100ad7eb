voxloom_bundled_plugin(backend_cpu
  SOURCES backend.cpp chain.cpp evaluator.cpp machine.cpp memory.cpp primitives.cpp vector_math.cpp
  LIBRARIES voxloom_vector_code)
