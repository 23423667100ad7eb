// Tables that count the voxels where two labels meet.
#include <unordered_map>

#include <voxloom/sdk/labels.hpp>
#include <voxloom/sdk/table.hpp>

#include "runs.hpp"

namespace measurement {
namespace {

struct Pair {
  std::array<uint32_t, 2> key;
  /// For neighbours, along each axis. Otherwise only the first is used.
  std::array<int64_t, 3> voxels;

  void add(const Pair& other) {
    std::ranges::transform(voxels, other.voxels, voxels.begin(), std::plus());
  }
};

class PairCounter {
 public:
  void add(uint32_t first, uint32_t second, int axis, int64_t voxels) {
    pairs_.try_emplace(uint64_t{first} << 32U | second, Pair{{first, second}, {}})
        .first->second.voxels[axis] += voxels;
  }

  void put(const vx::StateWriter& state) const {
    std::vector<Pair> list;
    list.reserve(pairs_.size());
    for (const auto& [key, pair] : pairs_) {
      list.push_back(pair);
    }
    state.put_array(list);
  }

 private:
  std::unordered_map<uint64_t, Pair> pairs_;
};

std::span<const Pair> pairs_in(const vx::Call& call) {
  return vx::StateReader(call.state()).get_array<Pair>();
}

void count_overlaps(const vx::Call& call, const vx::StateWriter& state) {
  PairCounter counter;
  for_each_run(call, {.second = 1},
               [&](const Run& run) { counter.add(run.first, run.second, 0, run.length); });
  counter.put(state);
}

void count_faces(const vx::Call& call, const vx::StateWriter& state) {
  PairCounter counter;
  for (uint32_t next = 1; next < call.input_count(); ++next) {
    for_each_run(call, {.second = next}, [&](const Run& run) {
      if (const auto [low, high] = std::minmax(run.first, run.second); low != 0 && low != high) {
        counter.add(low, high, static_cast<int>(next) - 1, run.length);
      }
    });
  }
  counter.put(state);
}

void list_neighbours(const vx::Call& call) {
  const vx_image_info& image = call.input();
  const auto pairs = pairs_in(call);
  vx::TableBuilder table;
  table.add("label", pairs, [](const Pair& pair) { return pair.key[0]; });
  table.add("neighbor", pairs, [](const Pair& pair) { return pair.key[1]; });
  table.add("faces", pairs,
            [](const Pair& pair) { return pair.voxels[0] + pair.voxels[1] + pair.voxels[2]; });
  table.add("contact", pairs, [&, size = voxel_size(image)](const Pair& pair) {
    double area = 0;
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      area += static_cast<double>(pair.voxels[axis]) * size / image.spacing[axis];
    }
    return area;
  });
  table.set(call);
}

void list_parents(const vx::Call& call) {
  struct Child {
    uint32_t label;
    uint32_t parent = 0;
    int64_t shared = 0;
    int64_t voxels = 0;
  };
  std::vector<Child> children;
  for (const auto& [key, voxels] : pairs_in(call)) {
    if (key[0] == 0) {
      continue;
    }
    Child& child = children.empty() || children.back().label != key[0]
                       ? children.emplace_back(Child{key[0]})
                       : children.back();
    child.voxels += voxels[0];
    if (key[1] != 0 && voxels[0] > child.shared) {
      child.parent = key[1];
      child.shared = voxels[0];
    }
  }
  vx::TableBuilder table;
  table.add("label", children, [](const Child& child) { return child.label; });
  table.add("parent", children, [](const Child& child) { return child.parent; });
  table.add("voxels", children, [](const Child& child) { return child.voxels; });
  table.add("shared_voxels", children, [](const Child& child) { return child.shared; });
  table.set(call);
}

std::string with_next_labels(const vx::Step& step) {
  std::string text;
  std::string inputs = "labels";
  std::string before;
  for (const char axis : vx::axis_letters.substr(0, vx::spatial_rank(step.input()))) {
    text += vx::text("- {id: next_", axis, ", op: expr, code: 'labels[", before, "1]'}\n");
    inputs += vx::text(", next_", axis);
    before += "0, ";
  }
  return vx::text(text, "- {id: table, op: touching_pairs, in: [", inputs, "]}");
}

}  // namespace

void add_pairs(vx::Plugin& plugin) {
  vx::add_with_checked_labels(
      plugin,
      over_runs({.name = "relate_labels",
                 .summary = "A row for each child, with the parent that covers most of it.",
                 .help = "Columns: label, parent, voxels, shared_voxels. The lowest parent "
                         "wins a tie, and 0 means none.",
                 .inputs = {{"children"}, {"parents"}},
                 .partial = count_overlaps,
                 .merge = merge_by_key<Pair>,
                 .run = list_parents}),
      {0, 1});
  plugin.add(over_runs({.name = "touching_pairs",
                        .inputs = {{"labels"},
                                   {"next_x"},
                                   {"next_y", "", VX_VALUE_IMAGE, VX_PORT_OPTIONAL},
                                   {"next_z", "", VX_VALUE_IMAGE, VX_PORT_OPTIONAL}},
                        .flags = VX_OPERATION_INTERNAL,
                        .partial = count_faces,
                        .merge = merge_by_key<Pair>,
                        .run = list_neighbours}));
  vx::add_with_checked_labels(
      plugin, {.name = "label_neighbors",
               .summary = "A row for each pair of labels that share a face.",
               .help = "Columns: label, neighbor (the higher id), faces, and contact, their "
                       "physical area or length.",
               .inputs = {{"labels"}},
               .outputs = one_table(),
               .expand = with_next_labels});
}

}  // namespace measurement
