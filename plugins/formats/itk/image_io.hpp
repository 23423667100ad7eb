// ITK's ImageIO classes, made directly and not through its factories. Include this before
// any of them.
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

#include <itkImageIOBase.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "storage/file.hpp"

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

/// By vx_type.
inline constexpr std::array component_types = {itk::IOComponentEnum::UNKNOWNCOMPONENTTYPE,
                                               itk::IOComponentEnum::UCHAR,
                                               itk::IOComponentEnum::CHAR,
                                               itk::IOComponentEnum::USHORT,
                                               itk::IOComponentEnum::SHORT,
                                               itk::IOComponentEnum::UINT,
                                               itk::IOComponentEnum::INT,
                                               itk::IOComponentEnum::ULONGLONG,
                                               itk::IOComponentEnum::LONGLONG,
                                               itk::IOComponentEnum::FLOAT,
                                               itk::IOComponentEnum::DOUBLE};

/// The file that `io`, which knows the image's axes, makes of the pixels. It is made in memory,
/// because ITK's writers miss a write that fails, or crash on it.
inline std::string encode(itk::ImageIOBase::Pointer io, const vx_image_info& info,
                          std::string_view interleaved) {
  // The process's limit on the size of files applies to those in memory too.
  constexpr int64_t room_for_headers = 4096;
  constexpr int64_t room_per_row = 4;
  const rlim_t largest =
      2 * vx::byte_count(info) + room_per_row * info.shape[VX_Y] + room_for_headers;
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < largest) {
    throw vx::file_error("File too large for the limit that `ulimit -f` sets");
  }
  const storage::File memory(memfd_create("image", MFD_CLOEXEC));
  io->SetFileName(vx::text("/proc/self/fd/", memory.handle()));
  io->SetNumberOfComponents(info.shape[VX_C]);
  io->SetComponentType(component_types.at(info.type));
  call_itk([&] { io->Write(&interleaved.front()); });
  // Some writers hold bytes back until they end.
  io = nullptr;
  return memory.contents();
}

}  // namespace itk_formats
