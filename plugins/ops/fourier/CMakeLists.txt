voxloom_bundled_plugin(ops_fourier
  SOURCES convolve.cpp field.cpp field_host.cpp folded.cpp plugin.cpp richardson_lucy.cpp
    spectra.cpp transform.cpp transform_host.cpp whole_lines.cpp
  KERNELS convolve_directly.kernel folded_product.kernel mark.kernel modulate.kernel phases.kernel
    unfold_spectrum.kernel
  GPU_KERNELS whole_lines.kernel butterflies.kernel embed.kernel extract.kernel
  LIBRARIES voxloom_vector_code)
