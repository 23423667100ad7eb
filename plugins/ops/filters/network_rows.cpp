// Each instruction works on several vectors, so that reading it costs little. Values between
// instructions lie in slots, which are reused so that they stay in the first cache.
#include "network_rows.hpp"

#include "pick_rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "network_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace filters::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Instructions = std::span<const NetworkRows::Instruction>;
using Areas = std::array<std::byte*, 3>;

/// Vectors for each instruction. More would push a large network's slots out of the first cache.
constexpr size_t width = 4;

template <class Key>
using Tag = hn::CappedTag<Key, pick_bytes / width / sizeof(Key)>;

template <class Key>
HWY_INLINE void perform(const NetworkRows::Instruction& instruction, const Areas& areas) {
  const Tag<Key> tag;
  const size_t lanes = hn::Lanes(tag);
  const auto at = [&](const NetworkRows::Place& place) {
    return reinterpret_cast<Key*>(areas[place.area] + place.offset);
  };
  const Key* first = at(instruction.first);
  const Key* second = at(instruction.second);
  Key* target = at(instruction.target);
  const auto for_each_part = [&](const auto& action) HWY_ATTR {
    HWY_UNROLL(4)
    for (size_t part = 0; part < width; ++part) {
      const size_t x = part * lanes;
      hn::StoreU(action(hn::LoadU(tag, first + x), hn::LoadU(tag, second + x), x), tag, target + x);
    }
  };
  using Vector = hn::Vec<Tag<Key>>;
  if (instruction.action == NetworkRows::Action::exchange) {
    Key* other_target = at(instruction.other_target);
    for_each_part([&](Vector a, Vector b, size_t x) HWY_ATTR {
      hn::StoreU(hn::Max(a, b), tag, other_target + x);
      return hn::Min(a, b);
    });
  } else if (instruction.action == NetworkRows::Action::lesser) {
    for_each_part([](Vector a, Vector b, size_t) HWY_ATTR { return hn::Min(a, b); });
  } else if (instruction.action == NetworkRows::Action::greater) {
    for_each_part([](Vector a, Vector b, size_t) HWY_ATTR { return hn::Max(a, b); });
  } else {
    for_each_part([&](Vector a, Vector b, size_t) HWY_ATTR {
      return hn::IfThenElse(hn::Eq(b, hn::Set(tag, hwy::LimitsMax<Key>())), b, a);
    });
  }
}

template <class Key>
void perform_along(Instructions instructions, Areas areas, int64_t count) {
  const int64_t step = width * hn::Lanes(Tag<Key>());
  for (int64_t x = 0; x < count; x += step) {
    for (const NetworkRows::Instruction& instruction : instructions) {
      perform<Key>(instruction, areas);
    }
    areas[NetworkRows::keys] += step * sizeof(Key);
    areas[NetworkRows::results] += step * sizeof(Key);
  }
}

void perform_any(int64_t key_bytes, Instructions instructions, const Areas& areas, int64_t count) {
  switch (key_bytes) {
    case 1: return perform_along<uint8_t>(instructions, areas, count);
    case 2: return perform_along<uint16_t>(instructions, areas, count);
    case 4: return perform_along<uint32_t>(instructions, areas, count);
    default: return perform_along<uint64_t>(instructions, areas, count);
  }
}

int64_t bytes_of_slot() { return std::max<int64_t>(width * hn::Lanes(Tag<uint8_t>()), 8 * width); }

}  // namespace
}  // namespace filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filters {
namespace {

using Kind = RankNetwork::Kind;

HWY_EXPORT(perform_any);
HWY_EXPORT(bytes_of_slot);

std::vector<size_t> last_uses(const std::vector<RankNetwork::Node>& nodes) {
  std::vector<size_t> last(nodes.size());
  for (size_t index = 0; index < nodes.size(); ++index) {
    if (nodes[index].kind != Kind::load) {
      last[nodes[index].first] = index;
      last[nodes[index].second] = index;
    }
  }
  return last;
}

bool is_exchange(const RankNetwork::Node& node, const RankNetwork::Node& next) {
  return node.kind == Kind::lesser && next.kind == Kind::greater && node.first == next.first &&
         node.second == next.second;
}

NetworkRows::Action action_of(Kind kind) {
  using Action = NetworkRows::Action;
  if (kind == Kind::unless_nan) {
    return Action::unless_nan;
  }
  // A store is the lesser of a value and itself.
  return kind == Kind::greater ? Action::greater : Action::lesser;
}

}  // namespace

NetworkRows::NetworkRows(const RankNetwork& network, int64_t key_bytes, const Pitches& of_keys,
                         const Pitches& of_results)
    : key_bytes_(key_bytes) {
  const std::vector<RankNetwork::Node>& nodes = network.nodes;
  const std::vector<size_t> last = last_uses(nodes);
  std::vector<Place> places(nodes.size());
  std::vector<Place> vacant;
  const auto place_of = [&](const RankNetwork::Node& node) -> Place {
    if (node.kind == Kind::load || node.kind == Kind::store) {
      const Pitches& pitches = node.kind == Kind::load ? of_keys : of_results;
      const auto [x, y, z] = node.offset;
      return {static_cast<int32_t>(x * key_bytes + y * pitches.row + z * pitches.plane),
              node.kind == Kind::load ? keys : results};
    }
    if (vacant.empty()) {
      vacant.push_back({static_cast<int32_t>(slot_bytes_), slots});
      slot_bytes_ += HWY_DYNAMIC_DISPATCH(bytes_of_slot)();
    }
    const Place place = vacant.back();
    vacant.pop_back();
    return place;
  };
  for (size_t index = 0; index < nodes.size(); ++index) {
    const RankNetwork::Node& node = nodes[index];
    if (node.kind == Kind::load) {
      places[index] = place_of(node);
      continue;
    }
    const bool exchanges = index + 1 < nodes.size() && is_exchange(node, nodes[index + 1]);
    const size_t end = exchanges ? index + 1 : index;
    const auto release = [&](int32_t operand) {
      if (last[operand] == end && places[operand].area == slots) {
        vacant.push_back(places[operand]);
      }
    };
    release(node.first);
    if (node.second != node.first) {
      release(node.second);
    }
    places[index] = place_of(node);
    places[end] = exchanges ? place_of(nodes[end]) : places[index];
    instructions_.push_back({exchanges ? Action::exchange : action_of(node.kind),
                             places[node.first], places[node.second], places[index], places[end]});
    index = end;
  }
}

void NetworkRows::run(const void* first_centre, void* slot_memory, void* first_result,
                      int64_t count) const {
  // No instruction writes to the keys.
  const std::array areas = {static_cast<std::byte*>(const_cast<void*>(first_centre)),
                            static_cast<std::byte*>(slot_memory),
                            static_cast<std::byte*>(first_result)};
  HWY_DYNAMIC_DISPATCH(perform_any)(key_bytes_, instructions_, areas, count);
}

}  // namespace filters
#endif
