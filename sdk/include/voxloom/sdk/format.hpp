// Declaring an image format in C++. abi/format.h has the contract of each function.
#pragma once

#include <voxloom/sdk/file.hpp>
#include <voxloom/sdk/image.hpp>

namespace vx {

/// `extensions` is static and ends with NULL.
inline vx_format format(const char* name, const char* summary, const char* const* extensions) {
  auto result = sized<vx_format>();
  result.name = name;
  result.summary = summary;
  result.extensions = extensions;
  return result;
}

/// Lets the format read through a class with these members, which fail by throwing:
///
///     Reader(const vx_host*, const File&, vx_image_info& info, const vx_sink* warnings);
///     void read(const vx_region&, void* pixels);
///     std::vector<std::filesystem::path> companions() const;  // if it reads other files
template <class Reader>
void set_reader(vx_format& format) {
  format.open = [](const vx_host* host, const vx_file* file, vx_image_info* info,
                   vx_reader** reader, const vx_sink* sink) {
    return guard(sink, [&] {
      *reader = reinterpret_cast<vx_reader*>(new Reader(host, File(*file), *info, sink));
    });
  };
  format.read = [](vx_reader* reader, const vx_region* region, void* pixels, const vx_sink* sink) {
    return guard(sink, [&] { reinterpret_cast<Reader*>(reader)->read(*region, pixels); });
  };
  format.close = [](vx_reader* reader) { delete reinterpret_cast<Reader*>(reader); };
  if constexpr (requires(Reader& reader) { reader.companions(); }) {
    format.list_companions = [](vx_reader* reader, const vx_bytes_sink* paths,
                                const vx_sink* sink) {
      return guard(sink, [&] {
        for (const auto& path : reinterpret_cast<Reader*>(reader)->companions()) {
          if (paths->append(paths->self, path.c_str(), path.native().size() + 1) != VX_OK) {
            throw std::bad_alloc();
          }
        }
      });
    };
  }
}

/// Lets the format write through a class with these members, which fail by throwing:
///
///     static void check(const File&, const vx_image_info&, const vx_sink* warnings);
///     Writer(const vx_host*, const File&, const vx_image_info&);
///     void write(const vx_region&, const void* pixels);
///     void commit();
template <class Writer>
void set_writer(vx_format& format) {
  format.check = [](const vx_file* file, const vx_image_info* info, const vx_sink* sink) {
    return guard(sink, [&] { Writer::check(File(*file), widened(info), sink); });
  };
  format.create = [](const vx_host* host, const vx_file* file, const vx_image_info* info,
                     vx_writer** writer, const vx_sink* sink) {
    return guard(sink, [&] {
      *writer = reinterpret_cast<vx_writer*>(new Writer(host, File(*file), widened(info)));
    });
  };
  format.write = [](vx_writer* writer, const vx_region* region, const void* pixels,
                    const vx_sink* sink) {
    return guard(sink, [&] { reinterpret_cast<Writer*>(writer)->write(*region, pixels); });
  };
  format.commit = [](vx_writer* writer, const vx_sink* sink) {
    return guard(sink, [&] { reinterpret_cast<Writer*>(writer)->commit(); });
  };
  format.destroy = [](vx_writer* writer) { delete reinterpret_cast<Writer*>(writer); };
}

}  // namespace vx
