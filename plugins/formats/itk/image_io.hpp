// ITK's ImageIO classes, made directly and not through its factories.
#pragma once

// ITK 5.2's headers accept only the compiler that built them, so Clang poses as GCC for that check.
#if defined(__clang__) && __has_include(<itk_compiler_detection.h>)
#pragma push_macro("__clang__")
#pragma push_macro("__GNUC__")
#undef __clang__
#undef __GNUC__
#define __GNUC__ 12
#include <itk_compiler_detection.h>
#pragma pop_macro("__GNUC__")
#pragma pop_macro("__clang__")
#endif

#include <itkJPEGImageIO.h>
#include <itkMetaImageIO.h>
#include <itkPNGImageIO.h>

#include <voxloom/sdk/format.hpp>

namespace itk_formats {

/// Runs `body`, and strips the class, address and source line from ITK's message if it fails.
template <class Body>
void call_itk(const Body& body) {
  try {
    body();
  } catch (const itk::ExceptionObject& error) {
    const std::string message = error.GetDescription();
    const size_t end_of_address = message.find("): ");
    const size_t start = end_of_address == std::string::npos ? 0 : end_of_address + 3;
    throw vx::file_error(message.substr(start, message.find('\n', start) - start));
  }
}

}  // namespace itk_formats
