#include "assembly.hpp"

#include "storage/file.hpp"

namespace zarr {

Assembly::Assembly(const Array& array, const PerAxis& cell)
    : type_(array.type),
      box_(array.box(cell)),
      inside_(storage::shared_part(box_, array.whole())),
      pixels_(array.chunk_bytes(), '\0'),
      covered_(vx::element_count(inside_), '\0') {}

void Assembly::add(const Source& source) {
  const vx_region part = storage::shared_part(source.box, inside_);
  copy_part(source, part, pixels_.data(), box_, type_);
  const vx::Runs runs(inside_, part);
  for (int64_t run = 0; run < runs.count(); ++run) {
    std::memset(covered_.data() + runs.start(run), 1, runs.length());
  }
}

void Assembly::add_file(const std::filesystem::path& path) {
  const storage::File file(path, O_RDONLY);
  const int64_t size = file.size();
  std::string pixels;
  vx_region part{};
  constexpr int64_t header = sizeof(part);
  for (int64_t at = 0; at + header <= size; at += header + std::ssize(pixels)) {
    file.read(at, reinterpret_cast<char*>(&part), header);
    if (std::ranges::min(part.extent) < 1 ||
        !vx::same_region(storage::shared_part(part, inside_), part)) {
      return;
    }
    pixels.resize(vx::element_count(part) * vx::type_bytes(type_));
    if (at + header + std::ssize(pixels) <= size) {
      file.read(at + header, pixels.data(), std::ssize(pixels));
      add({pixels.data(), part});
    }
  }
}

std::string_view Assembly::pixels() const {
  if (const size_t missing = covered_.find('\0'); missing != std::string::npos) {
    const PerAxis at = element_of(inside_, static_cast<int64_t>(missing));
    throw vx::file_error(vx::text("no writer wrote the voxel at x ", at[VX_X], ", y ", at[VX_Y],
                                  ", z ", at[VX_Z], ", c ", at[VX_C], ", t ", at[VX_T],
                                  "; write every region before the commit"));
  }
  return pixels_;
}

void append_part(const std::filesystem::path& path, const Source& source, const vx_region& part,
                 vx_type type) {
  std::string record(sizeof(part) + vx::element_count(part) * vx::type_bytes(type), '\0');
  std::memcpy(record.data(), &part, sizeof(part));
  copy_part(source, part, record.data() + sizeof(part), part, type);
  storage::File file(path, O_WRONLY | O_CREAT);
  file.append(record);
  file.close();
}

}  // namespace zarr
