#include "rank_network.hpp"

#include <map>
#include <sstream>

namespace filters {
namespace {

using Kind = RankNetwork::Kind;
using Node = RankNetwork::Node;
using Nodes = std::vector<int32_t>;

/// A part of a window in order, less the values that are too low or too high to have the rank.
struct Sorted {
  Nodes kept;
  int64_t size = 1;
  int64_t dropped_below = 0;
  int32_t greatest = 0;
};

struct Box {
  std::array<int32_t, 3> first;
  std::array<int32_t, 3> length;

  auto operator<=>(const Box&) const = default;
};

Nodes every_other(const Nodes& nodes, size_t first) {
  Nodes taken;
  for (size_t index = first; index < nodes.size(); index += 2) {
    taken.push_back(nodes[index]);
  }
  return taken;
}

class Builder {
 public:
  Builder(const Window& window, const std::array<int64_t, 3>& tile)
      : window_(window), tile_(tile) {}

  void add_window(int32_t y, int32_t z, bool has_nans) {
    const Sorted whole = window_.is_box() ? box_at(y, z) : rows_at(y, z);
    const int32_t picked = whole.kept.front();
    const int32_t result = has_nans ? add({Kind::unless_nan, picked, whole.greatest}) : picked;
    add({Kind::store, result, result, {0, y, z}});
  }

  /// Without the nodes that no store depends on.
  [[nodiscard]] std::vector<Node> needed_nodes() const {
    std::vector<bool> is_needed(nodes_.size());
    for (size_t index = nodes_.size(); index-- > 0;) {
      const Node& node = nodes_[index];
      is_needed[index] = is_needed[index] || node.kind == Kind::store;
      if (is_needed[index] && node.kind != Kind::load) {
        is_needed[node.first] = true;
        is_needed[node.second] = true;
      }
    }
    std::vector<Node> needed;
    Nodes numbers(nodes_.size());
    for (size_t index = 0; index < nodes_.size(); ++index) {
      if (const Node& node = nodes_[index]; is_needed[index]) {
        numbers[index] = static_cast<int32_t>(needed.size());
        needed.push_back({node.kind, numbers[node.first], numbers[node.second], node.offset});
      }
    }
    return needed;
  }

 private:
  int32_t add(const Node& node) {
    nodes_.push_back(node);
    return static_cast<int32_t>(nodes_.size() - 1);
  }

  /// K. Batcher's odd-even merge, 1968.
  Nodes merged(const Nodes& left, const Nodes& right) {
    if (left.empty() || right.empty()) {
      return left.empty() ? right : left;
    }
    if (left.size() == 1 && right.size() == 1) {
      return {add({Kind::lesser, left[0], right[0]}), add({Kind::greater, left[0], right[0]})};
    }
    const Nodes even = merged(every_other(left, 0), every_other(right, 0));
    const Nodes odd = merged(every_other(left, 1), every_other(right, 1));
    Nodes all = {even[0]};
    for (size_t index = 0; all.size() < left.size() + right.size(); ++index) {
      if (index < odd.size() && index + 1 < even.size()) {
        all.push_back(add({Kind::lesser, odd[index], even[index + 1]}));
        all.push_back(add({Kind::greater, odd[index], even[index + 1]}));
      } else {
        all.push_back(index < odd.size() ? odd[index] : even[index + 1]);
      }
    }
    return all;
  }

  Sorted joined(const Sorted& left, const Sorted& right) {
    const Nodes all = merged(left.kept, right.kept);
    const int64_t size = left.size + right.size;
    const int64_t dropped = left.dropped_below + right.dropped_below;
    const int64_t first = std::max<int64_t>(window_.rank - (window_.size - size) - dropped, 0);
    const int64_t end = std::min(window_.rank + 1 - dropped, std::ssize(all));
    return {Nodes(all.begin() + first, all.begin() + end), size, dropped + first,
            add({Kind::greater, left.greatest, right.greatest})};
  }

  /// Where to cut a box. Of two neighbours with an odd count of units, one gives up its first unit
  /// and the other its last, which leaves them the same box.
  [[nodiscard]] int32_t cut_of(const Box& box, int axis) const {
    const int32_t length = box.length[axis];
    const int32_t unit = length & -length;
    if (unit == length || unit >= tile_[axis]) {
      return length / 2;
    }
    return box.first[axis] / unit % 2 == 0 ? unit : length - unit;
  }

  /// A box counts from the corner of the first window.
  const Sorted& sorted(const Box& box) {
    if (const auto known = sorted_.find(box); known != sorted_.end()) {
      return known->second;
    }
    for (const int axis : {VX_Z, VX_Y, VX_X}) {
      if (box.length[axis] > 1) {
        Box front = box;
        Box back = box;
        front.length[axis] = cut_of(box, axis);
        back.first[axis] += front.length[axis];
        back.length[axis] -= front.length[axis];
        const Sorted& earlier = sorted(front);
        return sorted_[box] = joined(earlier, sorted(back));
      }
    }
    Node load{Kind::load};
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      load.offset[axis] = box.first[axis] - radius(axis);
    }
    const int32_t node = add(load);
    return sorted_[box] = {.kept = {node}, .greatest = node};
  }

  Sorted box_at(int32_t y, int32_t z) {
    return sorted({{0, y, z}, {2 * radius(VX_X) + 1, 2 * radius(VX_Y) + 1, 2 * radius(VX_Z) + 1}});
  }

  /// Merges the two smallest parts until one is left.
  Sorted rows_at(int32_t y, int32_t z) {
    std::multimap<int64_t, Sorted> parts;
    for (const WindowRow& row : window_.rows) {
      const Sorted& part =
          sorted({{radius(VX_X) - row.reach, radius(VX_Y) + y + row.y, radius(VX_Z) + z + row.z},
                  {2 * row.reach + 1, 1, 1}});
      parts.emplace(part.size, part);
    }
    while (parts.size() > 1) {
      const Sorted part = joined(parts.begin()->second, std::next(parts.begin())->second);
      parts.erase(parts.begin(), std::next(parts.begin(), 2));
      parts.emplace(part.size, part);
    }
    return parts.begin()->second;
  }

  [[nodiscard]] int32_t radius(int axis) const {
    return static_cast<int32_t>(window_.radius[axis]);
  }

  const Window& window_;
  std::array<int64_t, 3> tile_;
  std::vector<Node> nodes_;
  std::map<Box, Sorted> sorted_;
};

}  // namespace

RankNetwork rank_network(const Window& window, int64_t height, int64_t depth, bool has_nans) {
  const auto shares = [&](int axis) { return window.is_box() && window.radius[axis] > 0; };
  const std::array<int64_t, 3> tile = {1, shares(VX_Y) ? height : 1, shares(VX_Z) ? depth : 1};
  Builder builder(window, tile);
  for (int32_t z = 0; z < tile[VX_Z]; ++z) {
    for (int32_t y = 0; y < tile[VX_Y]; ++y) {
      builder.add_window(y, z, has_nans);
    }
  }
  return {tile, builder.needed_nodes()};
}

std::string macro_of(std::string_view name, const RankNetwork& network) {
  std::ostringstream text;
  text << "#define " << name;
  for (size_t index = 0; index < network.nodes.size(); ++index) {
    const auto& [kind, first, second, offset] = network.nodes[index];
    text << " \\\n";
    if (kind == Kind::store) {
      text << "GIVE(" << offset[VX_Y] << ", " << offset[VX_Z] << ", k" << first << ')';
      continue;
    }
    text << "Key k" << index << " = ";
    if (kind == Kind::load) {
      text << "KEY_AT(" << offset[VX_X] << ", " << offset[VX_Y] << ", " << offset[VX_Z] << ");";
    } else {
      text << (kind == Kind::lesser ? "min" : (kind == Kind::greater ? "max" : "UNLESS_NAN"))
           << "(k" << first << ", k" << second << ");";
    }
  }
  text << '\n';
  return text.str();
}

}  // namespace filters
