#include "label_tiles.hpp"

#include <numeric>

namespace segmentation {
namespace {

/// Voxels of one component on a tile's face, in the volume's indices.
struct FaceRun {
  int64_t row;
  int64_t first;
  uint32_t length;
  uint32_t label;
};

/// The components of a tile that start in one row of the volume.
struct RowStart {
  int64_t row;
  uint32_t first_label;
  uint32_t count;
};

/// From a tile's label `own` on, labels count up from `final`.
struct Span {
  uint32_t own;
  uint32_t final;
};

struct TileHead {
  vx_region region;
  int64_t volume_height;
  int64_t count;
};

/// The voxels on faces that other tiles touch, each in one box.
std::vector<Box> inner_faces(const vx_region& region, const vx_image_info& image) {
  std::vector<Box> faces;
  Box rest = {{}, {region.extent[VX_X], region.extent[VX_Y], region.extent[VX_Z]}};
  for (int axis = VX_Z; axis >= VX_X; --axis) {
    for (const bool low : {true, false}) {
      const bool inner = low ? region.start[axis] > 0
                             : region.start[axis] + region.extent[axis] < image.shape[axis];
      if (inner && rest.voxels() > 0) {
        Box& face = faces.emplace_back(rest);
        face.extent[axis] = 1;
        face.start[axis] += low ? 0 : rest.extent[axis] - 1;
        rest.start[axis] += low ? 1 : 0;
        --rest.extent[axis];
      }
    }
  }
  return faces;
}

class Numbering {
 public:
  explicit Numbering(vx::States states) {
    for (const vx_bytes& state : states) {
      for (vx::StateReader reader(state); !reader.done();) {
        const auto head = reader.get<TileHead>();
        const auto starts = reader.get_array<RowStart>();
        add_tile(head, starts, reader.get_array<FaceRun>());
      }
    }
    parents_.resize(nodes_.size());
    std::iota(parents_.begin(), parents_.end(), 0);
    std::ranges::sort(runs_, {}, [](const FaceRun& run) { return std::pair(run.row, run.first); });
  }

  void join_faces(int reach) {
    const int64_t height = tiles_.front().head.volume_height;
    for (auto first = runs_.begin(); first != runs_.end();) {
      const int64_t row = first->row;
      const auto runs = runs_in(row);
      first += std::ssize(runs);
      for (size_t index = 1; index < runs.size(); ++index) {
        if (runs[index - 1].first + runs[index - 1].length == runs[index].first) {
          unite(runs[index - 1].label, runs[index].label);
        }
      }
      for (const auto& [dy, dz] : {std::pair(-1, 0), {-1, -1}, {0, -1}, {1, -1}}) {
        const int axes = std::abs(dy) + std::abs(dz);
        if (axes <= reach && row % height + dy >= 0 && row % height + dy < height) {
          join_rows(runs, runs_in(row + dy + dz * height), axes < reach ? 1 : 0);
        }
      }
    }
  }

  /// Goes through all components in raster order. The first of each set takes the next label.
  void write(const vx::StateWriter& result) {
    std::vector<std::pair<const RowStart*, Tile*>> starts;
    for (Tile& tile : tiles_) {
      for (const RowStart& start : tile.starts) {
        starts.emplace_back(&start, &tile);
      }
    }
    std::ranges::sort(starts, {}, [](const auto& entry) {
      return std::pair(entry.first->row, entry.second->head.region.start[VX_X]);
    });
    finals_.resize(nodes_.size());
    for (const auto& [start, tile] : starts) {
      number(*tile, start->first_label, start->first_label + start->count);
    }
    for (const Tile& tile : tiles_) {
      result.put(tile.head);
      result.put_array(tile.spans);
    }
  }

 private:
  /// Its components on faces are the nodes from `next_node` up to `end_node`.
  struct Tile {
    TileHead head;
    std::span<const RowStart> starts;
    size_t next_node;
    size_t end_node = 0;
    std::vector<Span> spans{};
  };

  void add_tile(const TileHead& head, std::span<const RowStart> starts,
                std::span<const FaceRun> runs) {
    std::vector<uint32_t> labels(runs.size());
    std::ranges::transform(runs, labels.begin(), &FaceRun::label);
    std::ranges::sort(labels);
    labels.erase(std::ranges::unique(labels).begin(), labels.end());
    check_count(nodes_.size() + labels.size());
    for (FaceRun run : runs) {
      run.label = nodes_.size() + (std::ranges::lower_bound(labels, run.label) - labels.begin());
      runs_.push_back(run);
    }
    tiles_.push_back({head, starts, nodes_.size(), nodes_.size() + labels.size()});
    nodes_.insert(nodes_.end(), labels.begin(), labels.end());
  }

  static void check_count(uint64_t count) {
    if (count > std::numeric_limits<uint32_t>::max()) {
      throw vx::Error(VX_ERROR_UNSUPPORTED,
                      "the mask has more objects than uint32 labels can number");
    }
  }

  [[nodiscard]] std::span<const FaceRun> runs_in(int64_t row) const {
    return std::ranges::equal_range(runs_, row, {}, &FaceRun::row);
  }

  uint32_t root_of(uint32_t node) {
    while (parents_[node] != node) {
      node = parents_[node] = parents_[parents_[node]];
    }
    return node;
  }

  void unite(uint32_t a, uint32_t b) {
    a = root_of(a);
    b = root_of(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

  void join_rows(std::span<const FaceRun> runs, std::span<const FaceRun> others, int64_t slack) {
    auto start = others.begin();
    for (const FaceRun& run : runs) {
      while (start != others.end() && start->first + start->length + slack <= run.first) {
        ++start;
      }
      for (auto other = start;
           other != others.end() && other->first < run.first + run.length + slack; ++other) {
        unite(run.label, other->label);
      }
    }
  }

  static void add_span(Tile& tile, uint32_t own, uint32_t final) {
    if (tile.spans.empty() || tile.spans.back().final - tile.spans.back().own != final - own) {
      tile.spans.push_back({own, final});
    }
  }

  void number(Tile& tile, uint32_t own, uint32_t end) {
    while (own < end) {
      const bool has_node = tile.next_node < tile.end_node;
      const uint32_t inner = (has_node ? std::min(nodes_[tile.next_node], end) : end) - own;
      if (inner > 0) {
        add_span(tile, own, count_ + 1);
        count_ += inner;
        own += inner;
      } else {
        uint32_t& final = finals_[root_of(tile.next_node++)];
        final = final != 0 ? final : ++count_;
        add_span(tile, own++, final);
      }
      check_count(count_);
    }
  }

  std::vector<Tile> tiles_;
  /// With nodes in the place of labels.
  std::vector<FaceRun> runs_;
  /// For each node: its label in its tile, its parent, and for a root its final label.
  std::vector<uint32_t> nodes_;
  std::vector<uint32_t> parents_;
  std::vector<uint32_t> finals_;
  uint64_t count_ = 0;
};

}  // namespace

void summarise_tile(const vx::Call& call, Components& components, const vx::StateWriter& state) {
  const vx_region& region = call.region();
  const int64_t height = call.input().shape[VX_Y];
  const auto volume_row = [&](const Box& box, int64_t line) {
    return (region.start[VX_Z] + box.start[VX_Z] + line / box.extent[VX_Y]) * height +
           region.start[VX_Y] + box.start[VX_Y] + line % box.extent[VX_Y];
  };
  const std::vector<uint32_t> counts = components.counts_before_rows();
  std::vector<RowStart> starts;
  for (int64_t line = 0; line + 1 < std::ssize(counts); ++line) {
    if (counts[line + 1] > counts[line]) {
      starts.push_back({volume_row({{}, {0, region.extent[VX_Y]}}, line), counts[line] + 1,
                        counts[line + 1] - counts[line]});
    }
  }
  std::vector<FaceRun> runs;
  for (const Box& face : inner_faces(region, call.input())) {
    const std::vector<uint32_t> labels = components.labels_in(face);
    for (int64_t index = 0; index < std::ssize(labels); ++index) {
      const int64_t x = index % face.extent[VX_X];
      if (labels[index] != 0 && x > 0 && labels[index - 1] != 0) {
        ++runs.back().length;
      } else if (labels[index] != 0) {
        runs.push_back({volume_row(face, index / face.extent[VX_X]),
                        region.start[VX_X] + face.start[VX_X] + x, 1, labels[index]});
      }
    }
  }
  state.put(TileHead{region, height, counts.back()});
  state.put_array(starts);
  state.put_array(runs);
}

void number_across_tiles(vx::States states, int reach, const vx::StateWriter& numbering) {
  Numbering all(states);
  all.join_faces(reach);
  all.write(numbering);
}

std::vector<uint32_t> final_labels(const vx::Call& call) {
  for (vx::StateReader reader(call.state()); !reader.done();) {
    const auto head = reader.get<TileHead>();
    const auto spans = reader.get_array<Span>();
    if (vx::same_region(head.region, call.region())) {
      std::vector<uint32_t> labels(head.count + 1);
      for (size_t index = 0; index < spans.size(); ++index) {
        const auto end =
            index + 1 < spans.size() ? labels.begin() + spans[index + 1].own : labels.end();
        std::iota(labels.begin() + spans[index].own, end, spans[index].final);
      }
      return labels;
    }
  }
  return {};
}

}  // namespace segmentation
