#include "writer.hpp"

#include <set>

#include <voxloom/sdk/parallel.hpp>

#include "array_reader.hpp"
#include "downsample.hpp"
#include "node.hpp"
#include "storage/file.hpp"
#include "storage/geometry.hpp"

namespace zarr {
namespace {

namespace fs = std::filesystem;

constexpr const char* parts_folder = ".parts";
constexpr const char* signature_file = "metadata";

/// An entry of an existing store that is neither its metadata nor a level of one image.
std::string foreign_entry(const fs::path& folder) {
  const auto is_array = [](const fs::path& level) {
    std::vector<fs::path> ignored;
    return fs::exists(level / ".zarray") ||
           (fs::exists(level / "zarr.json") && !Node(level, ignored).array.is_null());
  };
  const std::set<std::string> metadata = {"zarr.json", ".zgroup", ".zattrs", ".zmetadata",
                                          ".DS_Store"};
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    std::string name = entry.path().filename();
    if (!metadata.contains(name) &&
        (name.find_first_not_of("0123456789") != std::string::npos || !is_array(entry.path()))) {
      return name;
    }
  }
  return "";
}

/// Gives the failures of std::filesystem the kind and the wording of other failures of files.
template <class Body>
void with_file_errors(const Body& body) {
  try {
    body();
  } catch (const fs::filesystem_error& error) {
    throw vx::file_error(error.code().message());
  }
}

void write_file(const fs::path& path, std::string_view bytes) {
  storage::File file(path, O_WRONLY | O_CREAT | O_TRUNC);
  file.append(bytes);
  file.close();
}

/// A chunk that is put together from parts.
class Assembly {
 public:
  Assembly(const Array& array, const PerAxis& cell)
      : type_(array.type),
        box_(array.box(cell)),
        inside_(overlap(box_, array.whole())),
        pixels_(array.chunk_bytes(), '\0'),
        covered_(vx::element_count(inside_), '\0') {}

  void add(const Source& source) {
    const vx_region part = overlap(source.box, inside_);
    copy_part(source, part, pixels_.data(), box_, type_);
    const vx::Runs runs(inside_, part);
    for (int64_t run = 0; run < runs.count(); ++run) {
      std::memset(covered_.data() + runs.start(run), 1, runs.length());
    }
  }

  /// A writer that was killed may have left its last part unfinished, which is passed over.
  void add_file(const fs::path& path) {
    const storage::File file(path, O_RDONLY);
    const int64_t size = file.size();
    std::string pixels;
    vx_region part{};
    constexpr int64_t header = sizeof(part);
    for (int64_t at = 0; at + header <= size; at += header + std::ssize(pixels)) {
      file.read(at, reinterpret_cast<char*>(&part), header);
      if (std::ranges::min(part.extent) < 1 || !vx::same_region(overlap(part, inside_), part)) {
        return;
      }
      pixels.resize(vx::element_count(part) * vx::type_bytes(type_));
      if (at + header + std::ssize(pixels) <= size) {
        file.read(at + header, pixels.data(), std::ssize(pixels));
        add({pixels.data(), part});
      }
    }
  }

  /// Fails unless the parts cover the chunk.
  [[nodiscard]] std::string_view pixels() const {
    if (const size_t missing = covered_.find('\0'); missing != std::string::npos) {
      const PerAxis at = element_of(inside_, static_cast<int64_t>(missing));
      throw vx::file_error(vx::text("no writer wrote the voxel at x ", at[VX_X], ", y ", at[VX_Y],
                                    ", z ", at[VX_Z], ", c ", at[VX_C], ", t ", at[VX_T],
                                    "; write every region before the commit"));
    }
    return pixels_;
  }

 private:
  vx_type type_;
  vx_region box_;
  vx_region inside_;
  std::string pixels_;
  std::string covered_;
};

}  // namespace

void Writer::check(const vx::File& file, const vx_image_info& info, const vx_sink* warnings) {
  const Plan plan(file, info);
  if (const std::string other = foreign_entry(file.path()); !other.empty()) {
    throw vx::invalid(vx::text(
        "it holds '", other,
        "', which replacing the image would delete; choose another name, or move that away"));
  }
  storage::warn_of_lost_direction("OME-Zarr", plan.info, warnings);
}

Writer::Writer(const vx_host* host, const vx::File& file, const vx_image_info& info)
    : host_(host), plan_(file, info) {
  with_file_errors([&] {
    fs::create_directories(plan_.folder / parts_folder);
    // Making a folder is atomic, on network file systems too.
    int64_t number = 0;
    do {
      own_folder_ = plan_.folder / parts_folder / std::to_string(number++);
    } while (!fs::create_directory(own_folder_));
    write_file(own_folder_ / "draft", signature());
    fs::rename(own_folder_ / "draft", own_folder_ / signature_file);
  });
}

std::string Writer::signature() const {
  std::string text;
  for (const auto& [name, contents] : metadata_files(plan_)) {
    text += contents;
  }
  return text;
}

std::string Writer::part_name(const PerAxis& cell) const {
  std::string name = finest().key(cell);
  std::ranges::replace(name, '/', '.');
  return name;
}

void Writer::store(const Array& array, const PerAxis& cell, std::string_view chunk) const {
  // A chunk appears whole or not at all, so `commit` can trust those that it finds.
  const fs::path draft = own_folder_ / (part_name(cell) + ".draft");
  if (array.codecs.empty()) {
    write_file(draft, chunk);
  } else {
    write_file(draft, encode(array.codecs[0], chunk, vx::type_bytes(array.type)));
  }
  const fs::path path = array.folder / array.key(cell);
  fs::create_directories(path.parent_path());
  fs::rename(draft, path);
}

void Writer::write_part(const PerAxis& cell, const Source& source) {
  const Array& array = finest();
  const vx_region inside = overlap(array.box(cell), array.whole());
  const vx_region part = overlap(inside, source.box);
  const fs::path path = own_folder_ / part_name(cell);
  std::unique_lock lock(mutex_);
  const int64_t held = waiting_[cell] += vx::element_count(part);
  if (held >= vx::element_count(inside)) {
    waiting_.erase(cell);
  }
  lock.unlock();
  if (held < vx::element_count(inside)) {
    std::string record(sizeof(part) + vx::element_count(part) * vx::type_bytes(array.type), '\0');
    std::memcpy(record.data(), &part, sizeof(part));
    copy_part(source, part, record.data() + sizeof(part), part, array.type);
    storage::File file(path, O_WRONLY | O_CREAT);
    file.append(record);
    file.close();
    return;
  }
  const bool has_parts = held > vx::element_count(part);
  Assembly assembly(array, cell);
  if (has_parts) {
    assembly.add_file(path);
  }
  assembly.add(source);
  store(array, cell, assembly.pixels());
  if (has_parts) {
    fs::remove(path);
  }
}

void Writer::write(const vx_region& region, const void* pixels) {
  const vx_region cells = finest().cells(region);
  with_file_errors([&] {
    vx::parallel_for(host_, vx::element_count(cells), [&](int64_t number, int) {
      write_part(element_of(cells, number), {static_cast<const char*>(pixels), region});
    });
  });
}

void Writer::finish_chunks() const {
  std::map<std::string, Paths> parts;
  const std::string own_signature = signature();
  for (const auto& writer : fs::directory_iterator(plan_.folder / parts_folder)) {
    for (const auto& file : fs::directory_iterator(writer)) {
      parts[file.path().filename().string()].push_back(file);
    }
  }
  for (const fs::path& file : parts[signature_file]) {
    if (storage::File(file, O_RDONLY).contents() != own_signature) {
      throw vx::file_error("its writers disagree; give each the same image and the same options");
    }
  }
  const Array& array = finest();
  const vx_region cells = array.cells(array.whole());
  vx::parallel_for(host_, vx::element_count(cells), [&](int64_t number, int) {
    const PerAxis cell = element_of(cells, number);
    if (fs::exists(array.folder / array.key(cell))) {
      return;
    }
    Assembly assembly(array, cell);
    if (const auto found = parts.find(part_name(cell)); found != parts.end()) {
      for (const fs::path& file : found->second) {
        assembly.add_file(file);
      }
    }
    store(array, cell, assembly.pixels());
  });
}

void Writer::write_level(const Level& finer, const Level& level) const {
  const Array& array = level.array;
  const vx_region cells = array.cells(array.whole());
  vx::parallel_for(host_, vx::element_count(cells), [&](int64_t number, int) {
    const PerAxis cell = element_of(cells, number);
    PerAxis steps{};
    vx_region region = array.box(cell);
    for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
      steps[axis] = level.factors[axis] / finer.factors[axis];
      region.start[axis] *= steps[axis];
      region.extent[axis] *= steps[axis];
    }
    region = overlap(region, finer.array.whole());
    const auto source = std::make_unique_for_overwrite<char[]>(vx::element_count(region) *
                                                               vx::type_bytes(array.type));
    ArrayReader(host_, finer.array, 0).read(region, source.get());
    std::string chunk(array.chunk_bytes(), '\0');
    downsample({source.get(), region}, steps, plan_.downsampling, array.type, chunk.data(),
               array.box(cell));
    store(array, cell, chunk);
  });
}

void Writer::commit() {
  with_file_errors([&] {
    finish_chunks();
    for (size_t level = 1; level < plan_.levels.size(); ++level) {
      write_level(plan_.levels[level - 1], plan_.levels[level]);
    }
    fs::remove_all(plan_.folder / parts_folder);
    for (const auto& [name, contents] : metadata_files(plan_)) {
      write_file(plan_.folder / name, contents);
    }
  });
}

}  // namespace zarr
