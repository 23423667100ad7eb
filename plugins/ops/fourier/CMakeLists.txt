voxloom_bundled_plugin(ops_fourier
  SOURCES convolve.cpp field.cpp plugin.cpp richardson_lucy.cpp spectra.cpp transform.cpp
    transform_host.cpp
  KERNELS convolve_directly.kernel embed.kernel extract.kernel modulate.kernel product.kernel
  GPU_KERNELS butterflies.kernel)
set_source_files_properties(transform_host.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)
