// A value for each label, from a table.
#include <cstring>

#include <voxloom/sdk/labels.hpp>
#include <voxloom/sdk/table.hpp>

#include "labels.hpp"
#include "lookup.kernel.h"

namespace labels {
namespace {

bool is_id(double value) { return value >= 0 && value <= UINT32_MAX && value == std::floor(value); }

Mapping mapping_in_table(const vx::Call& call) {
  const vx_table& table = call.input_table(1);
  const auto ids = vx::numbers_of(table, call.argument("key").text, "key");
  const auto values = vx::numbers_of(table, call.argument("column").text, "column");
  Mapping mapping;
  for (const int64_t row : vx::rows_for(table, call.region())) {
    if (!is_id(ids[row])) {
      throw vx::invalid(vx::text("the table has the key ", ids[row], ", which is no label"), "key");
    }
    mapping.emplace_back(static_cast<uint32_t>(ids[row]), values[row]);
  }
  return mapping;
}

void remap(const vx::Call& call) {
  Mapping mapping = mapping_in_table(call);
  if (const auto wrong = std::ranges::find_if_not(mapping, is_id, &Mapping::value_type::second);
      wrong != mapping.end()) {
    throw vx::invalid(vx::text("label ", wrong->first, " would become ", wrong->second,
                               ", which is no label; use paint_labels"),
                      "column");
  }
  look_up(call, std::move(mapping));
}

/// The native twin of lookup.kernel, for a dense list.
template <class T>
void look_up_on_host(const vx::Call& call, const std::vector<T>& list) {
  constexpr int64_t piece = 4096;
  const auto reader = call.reader<uint32_t>();
  const auto writer = call.writer<T>();
  const auto look_up_range = [&](int64_t first, int64_t last, int) {
    std::array<uint32_t, piece> spare_labels;
    std::array<T, piece> spare_values;
    const auto value_of = [values = list.data(), other = list.size() - 1](uint32_t label) {
      return values[std::min<size_t>(label, other)];
    };
    for (; first < last; first += piece) {
      const int64_t count = std::min(piece, last - first);
      const uint32_t* labels = reader.read(first, count, spare_labels.data());
      writer.write(first, count, spare_values.data(), [&](T* values) {
        constexpr int64_t block = 16;
        int64_t done = 0;
        // Most blocks lie within one object or the background.
        for (; done + block <= count; done += block) {
          const uint32_t* own = labels + done;
          uint32_t differences = 0;
          for (int64_t index = 0; index < block; ++index) {
            differences |= own[index] ^ own[0];
          }
          differences == 0 ? std::fill_n(values + done, block, value_of(own[0]))
                           : std::transform(own, own + block, values + done, value_of);
        }
        std::transform(labels + done, labels + count, values + done, value_of);
      });
    }
  };
  vx::parallel_ranges(call.host(), vx::element_count(call.region()), 16 * piece, look_up_range);
}

void look_up_with_kernel(const vx::Call& call, const std::vector<uint32_t>& ids,
                         const vx::Bound& values, int64_t entries, bool dense) {
  const int64_t count = vx::element_count(call.region());
  call.launch(lookup_kernel, vx::line_grid(vx::divide_up(count, 4)),
              {{"Value", vx::type(call.output().type)},
               {"count", count},
               {"entries", entries},
               {"dense", dense ? 1 : 0},
               {"source", vx::input()},
               {"ids", call.upload(ids)},
               {"values", values},
               {"target", vx::output()}});
}

vx::Parameter key_parameter() {
  return {"key", VX_PARAMETER_TEXT, "The column that holds the labels.", "label"};
}

}  // namespace

void look_up(const vx::Call& call, Mapping mapping, double otherwise) {
  const auto id_of = &Mapping::value_type::first;
  if (!std::ranges::is_sorted(mapping, {}, id_of)) {
    std::ranges::sort(mapping, {}, id_of);
  }
  if (const auto twin = std::ranges::adjacent_find(mapping, {}, id_of); twin != mapping.end()) {
    throw vx::invalid(vx::text("the table has several rows for label ", twin->first,
                               "; `group` makes one of them"));
  }
  const int64_t dense_length = mapping.empty() ? 0 : int64_t{mapping.back().first} + 1;
  const bool dense = dense_length <= 4 * std::ssize(mapping) + 1024;
  const int64_t entries = dense ? dense_length : std::ssize(mapping);
  std::vector<uint32_t> ids(dense ? 1 : entries);
  vx::with_type(call.output().type, [&]<class T>(T) {
    std::vector<T> list(entries + 1, vx::cast<T>(otherwise));
    for (size_t row = 0; row < mapping.size(); ++row) {
      list[dense ? mapping[row].first : row] = vx::cast<T>(mapping[row].second);
      ids[dense ? 0 : row] = mapping[row].first;
    }
    if (dense && call.native()) {
      look_up_on_host(call, list);
    } else {
      look_up_with_kernel(call, ids, call.upload(list), entries, dense);
    }
  });
}

vx::Operation looking_up(vx::Operation operation) {
  operation.inputs = {labels_port(), {"table", "", VX_VALUE_TABLE}};
  operation.flags |= vx::on_every_device;
  operation.tiling = VX_TILING_LOCAL;
  operation.infer = [](const vx::Step& step, vx::Outputs outputs) {
    const bool has_type = std::ranges::count(vx::entries(step.abi()->operation->parameters),
                                             std::string_view("type"), &vx_parameter::name) > 0;
    outputs[0]->type = has_type ? step.choice("type") : VX_UINT32;
  };
  operation.scratch_bytes = [](const vx::Step& step, const vx_device_info& device,
                               const vx_region& region) {
    const bool converts = (device.flags & VX_DEVICE_NATIVE) != 0 && step.input().type != VX_UINT32;
    return converts ? 4 * vx::element_count(region) : 0;
  };
  return operation;
}

void add_lookups(vx::Plugin& plugin) {
  vx::add_with_checked_labels(
      plugin,
      looking_up({.name = "remap_labels",
                  .summary = "Gives each label the new id that a table has for it.",
                  .help = "A label without a row becomes 0, so by default it keeps the labels that "
                          "the table lists.",
                  .parameters = {{"column", VX_PARAMETER_TEXT, "The column of new ids.", "label"},
                                 key_parameter()},
                  .run = remap}));
  vx::add_with_checked_labels(
      plugin, looking_up({.name = "paint_labels",
                          .summary = "Fills each label with its value in a table.",
                          .parameters = {{"column", VX_PARAMETER_TEXT, "The column of values."},
                                         key_parameter(),
                                         {"outside", VX_PARAMETER_NUMBER,
                                          "For the background, and labels without a row.", "0"},
                                         {"type", VX_PARAMETER_TYPE, "Of the result.", "float32"}},
                          .run = [](const vx::Call& call) {
                            look_up(call, mapping_in_table(call), call.number("outside"));
                          }}));
}

}  // namespace labels
