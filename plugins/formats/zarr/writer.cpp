#include "writer.hpp"

#include <set>

#include <voxloom/dialect/digest.hpp>
#include <voxloom/sdk/parallel.hpp>

#include "array_reader.hpp"
#include "assembly.hpp"
#include "downsample.hpp"
#include "node.hpp"
#include "storage/file.hpp"
#include "storage/geometry.hpp"

namespace zarr {
namespace {

namespace fs = std::filesystem;

/// It holds an empty file for each kind of image that a writer was told to write.
constexpr const char* settings_folder = "settings";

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

/// The file appears whole or not at all, so later passes can trust those that they find.
void write_file(const fs::path& path, std::string_view bytes, const fs::path& draft) {
  storage::File file(draft, O_WRONLY | O_CREAT | O_TRUNC);
  file.append(bytes);
  file.close();
  fs::create_directories(path.parent_path());
  fs::rename(draft, path);
}

std::string digest_of_settings(const Plan& plan) {
  std::string text;
  for (const auto& [name, contents] : metadata_files(plan)) {
    text += contents;
  }
  return vx::dialect::digest({text});
}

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

int64_t Writer::count_parts(const Plan& plan, uint32_t pass) {
  if (pass >= plan.levels.size()) {
    return pass == plan.levels.size() ? 1 : 0;
  }
  const Array& array = plan.levels[pass].array;
  return vx::element_count(array.cells(array.whole()));
}

Writer::Writer(const vx_host* host, const vx::File& file, const vx_image_info& info)
    : host_(host), plan_(file, info), parts_(plan_.folder / ".parts") {
  with_file_errors([&] {
    if (fs::exists(plan_.folder / metadata_files(plan_).back().first)) {
      return;
    }
    fs::create_directories(parts_ / settings_folder);
    storage::File(parts_ / settings_folder / digest_of_settings(plan_), O_WRONLY | O_CREAT).close();
    // Making a folder is atomic, on network file systems too.
    std::string name = parts_ / "writer-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw vx::file_error(std::generic_category().message(errno));
    }
    own_folder_ = name;
  });
}

Writer::~Writer() {
  std::error_code ignored;
  fs::remove(own_folder_, ignored);
}

std::string Writer::part_name(const PerAxis& cell) const {
  std::string name = finest().key(cell);
  std::ranges::replace(name, '/', '.');
  return name;
}

void Writer::store(const Array& array, const PerAxis& cell, std::string_view chunk) const {
  const fs::path path = array.folder / array.key(cell);
  const fs::path draft = own_folder_ / part_name(cell);
  if (array.codecs.empty()) {
    write_file(path, chunk, draft);
  } else {
    write_file(path, encode(array.codecs[0], chunk, vx::type_bytes(array.type)), draft);
  }
}

void Writer::write_part(const PerAxis& cell, const Source& source) {
  const Array& array = finest();
  const vx_region inside = storage::shared_part(array.box(cell), array.whole());
  const vx_region part = storage::shared_part(inside, source.box);
  const fs::path path = parts_ / part_name(cell) / own_folder_.filename();
  std::unique_lock lock(mutex_);
  const int64_t held = waiting_[cell] += vx::element_count(part);
  if (held >= vx::element_count(inside)) {
    waiting_.erase(cell);
  }
  lock.unlock();
  if (held < vx::element_count(inside)) {
    fs::create_directory(path.parent_path());
    append_part(path, source, part, array.type);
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
  if (own_folder_.empty()) {
    throw vx::file_error("it already holds a finished image");
  }
  const vx_region cells = finest().cells(region);
  with_file_errors([&] {
    vx::parallel_for(host_, vx::element_count(cells), [&](int64_t number, int) {
      write_part(element_of(cells, number), {static_cast<const char*>(pixels), region});
    });
  });
}

void Writer::join_parts(const PerAxis& cell) const {
  const Array& array = finest();
  const fs::path folder = parts_ / part_name(cell);
  std::error_code ignored;
  if (!fs::exists(array.folder / array.key(cell))) {
    Assembly assembly(array, cell);
    for (const auto& file : fs::directory_iterator(folder, ignored)) {
      assembly.add_file(file);
    }
    store(array, cell, assembly.pixels());
  }
  fs::remove_all(folder, ignored);
}

void Writer::halve(const Level& finer, const Level& level, const PerAxis& cell) const {
  const Array& array = level.array;
  PerAxis steps{};
  vx_region region = array.box(cell);
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    steps[axis] = level.factors[axis] / finer.factors[axis];
    region.start[axis] *= steps[axis];
    region.extent[axis] *= steps[axis];
  }
  region = storage::shared_part(region, finer.array.whole());
  const auto source = std::make_unique_for_overwrite<char[]>(vx::element_count(region) *
                                                             vx::type_bytes(array.type));
  ArrayReader(host_, finer.array, 0).read(region, source.get());
  std::string chunk(array.chunk_bytes(), '\0');
  downsample({source.get(), region}, steps, plan_.downsampling, array.type, chunk.data(),
             array.box(cell));
  store(array, cell, chunk);
}

void Writer::finish_chunks(size_t level, int64_t first, int64_t count) const {
  if (std::distance(fs::directory_iterator(parts_ / settings_folder), {}) > 1) {
    throw vx::file_error("its writers disagree; give each the same image and the same options");
  }
  const Array& array = plan_.levels[level].array;
  vx::parallel_for(host_, count, [&](int64_t number, int) {
    const PerAxis cell = element_of(array.cells(array.whole()), first + number);
    if (level == 0) {
      join_parts(cell);
    } else {
      halve(plan_.levels[level - 1], plan_.levels[level], cell);
    }
  });
}

void Writer::finish(uint32_t pass, int64_t first, int64_t count) {
  if (first < 0 || count < 1 || count > count_parts(plan_, pass) - first) {
    throw vx::invalid(vx::text("pass ", pass, " has no ", count, " parts from ", first, " on"));
  }
  with_file_errors([&] {
    const bool is_last = pass == plan_.levels.size();
    if (!own_folder_.empty() && !is_last) {
      finish_chunks(pass, first, count);
    } else if (!own_folder_.empty()) {
      for (const auto& [name, contents] : metadata_files(plan_)) {
        write_file(plan_.folder / name, contents, own_folder_ / "metadata");
      }
    }
    if (is_last) {
      fs::remove_all(parts_);
    }
  });
}

void Writer::commit() {
  for (uint32_t pass = 0; count_parts(plan_, pass) > 0; ++pass) {
    finish(pass, 0, count_parts(plan_, pass));
  }
}

}  // namespace zarr
