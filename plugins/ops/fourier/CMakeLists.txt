voxloom_bundled_plugin(ops_fourier
  SOURCES convolve.cpp field.cpp field_host.cpp plugin.cpp richardson_lucy.cpp spectra.cpp
    transform.cpp transform_host.cpp
  KERNELS convolve_directly.kernel modulate.kernel product.kernel
  GPU_KERNELS whole_lines.kernel butterflies.kernel embed.kernel extract.kernel
  LIBRARIES voxloom_vector_code)
