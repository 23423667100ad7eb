#include <numeric>

#include <voxloom/sdk/table.hpp>

#include "intensity.hpp"
#include "look_up.kernel.h"

namespace intensity {
namespace {

/// A volume's distinct values, and the share of its voxels that lie at or below each.
struct Distribution {
  std::vector<double> values;
  std::vector<double> shares;

  Distribution(const vx_table& table, const vx_region& region) {
    const auto all_values = vx::numbers_of(table, "value");
    const auto counts = vx::numbers_of(table, "count");
    const std::vector<int64_t> rows = vx::rows_for(table, region);
    values.reserve(rows.size());
    shares.reserve(rows.size());
    double total = 0;
    for (const int64_t row : rows) {
      values.push_back(all_values[row]);
      shares.push_back(total += counts[row]);
    }
    for (double& share : shares) {
      share /= total;
    }
  }

  /// For ascending shares, by linear interpolation.
  [[nodiscard]] std::vector<double> values_at(const std::vector<double>& wanted) const {
    std::vector<double> found;
    found.reserve(wanted.size());
    size_t row = 0;
    for (const double share : wanted) {
      while (shares[row] < share) {
        ++row;
      }
      found.push_back(row == 0
                          ? values[0]
                          : std::lerp(values[row - 1], values[row],
                                      (share - shares[row - 1]) / (shares[row] - shares[row - 1])));
    }
    return found;
  }
};

/// So that the part of the table on the device is no larger than the tile.
int64_t keys_at_once(const vx_region& region) {
  return std::clamp<int64_t>(vx::element_count(region), 1024, 1 << 24);
}

/// As look_up.kernel takes them. Both sides round alike, so a key's own bucket holds it.
template <class Real>
struct Buckets {
  Real last;
  Real per_value;
  std::vector<int32_t> firsts;

  explicit Buckets(const std::vector<Real>& keys)
      : last(static_cast<Real>(keys.size() - 1)),
        per_value(last / (keys.back() - keys.front())),
        firsts(keys.size() + 1) {
    // A device may flush numbers near the least to zero, and then needs a single bucket.
    if (!(per_value > 1e-20 && per_value < 1e20)) {
      last = 0;
      per_value = 1;
    }
    for (const Real key : keys) {
      ++firsts[static_cast<size_t>(std::min((key - keys.front()) * per_value, last)) + 1];
    }
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  }
};

template <class Real>
void look_up(const vx::Call& call, std::span<const double> keys, std::span<const double> values) {
  const int64_t count = vx::element_count(call.region());
  for (int64_t first = 0; first < std::ssize(keys); first += keys_at_once(call.region())) {
    const int64_t length = std::min(keys_at_once(call.region()), std::ssize(keys) - first);
    const auto part_of = [&](std::span<const double> column) {
      return std::vector<Real>(column.begin() + first, column.begin() + first + length);
    };
    const std::vector<Real> part = part_of(keys);
    const Buckets<Real> buckets(part);
    call.launch(look_up_kernel, vx::line_grid(count),
                {{"Real", vx::type(vx::type_of<Real>)},
                 {"count", count},
                 {"last_bucket", buckets.last},
                 {"buckets_per_value", buckets.per_value},
                 {"is_first", first == 0 ? 1 : 0},
                 {"source", vx::input()},
                 {"keys", call.upload(part)},
                 {"firsts", call.upload(buckets.firsts)},
                 {"values", call.upload(part_of(values))},
                 {"target", vx::output()}});
  }
}

void run(const vx::Call& call) {
  Distribution own(call.input_table(1), call.region());
  const Distribution wanted(call.input_table(2), call.region());
  if (wanted.values.empty()) {
    throw vx::invalid("the reference has no finite value to match");
  }
  if (own.values.empty()) {
    own.values = own.shares = {1};
  }
  (call.output().type == VX_FLOAT32
       ? look_up<float>
       : look_up<double>)(call, own.values, wanted.values_at(own.shares));
}

std::string counting_steps(const char* image, vx_type type) {
  if (vx::type_bytes(type) > 2) {
    return vx::text("- {id: ", image, "_values, op: count_sorted_values, in: ", image, "}\n");
  }
  return vx::text("- {id: ", image, "_range, op: image_range, in: ", image, "}\n- {id: ", image,
                  "_values, op: count_small_values, in: [", image, ", ", image, "_range.min, ",
                  image, "_range.max]}\n");
}

std::string matching_steps(const vx::Step& step) {
  const vx_type type =
      std::max(vx::real_type(step.input(0).type), vx::real_type(step.input(1).type));
  for (const int axis : {VX_C, VX_T}) {
    if (vx::has_axis(step.input(1), axis) &&
        step.input(1).shape[axis] != step.input().shape[axis]) {
      throw vx::invalid(vx::text("the reference has the length ", step.input(1).shape[axis],
                                 " along ", vx::axis_letters[axis], " and the image ",
                                 step.input().shape[axis],
                                 "; it needs the same length, or no such axis"));
    }
  }
  return vx::text(counting_steps("image", step.input(0).type),
                  counting_steps("reference", step.input(1).type),
                  "- {id: match, op: match_values, in: [image, image_values, reference_values], "
                  "precision: ",
                  vx::type_name(type), '}');
}

}  // namespace

void add_histogram_match(vx::Plugin& plugin) {
  plugin.add(
      {.name = "histogram_match",
       .summary = "Gives an image the distribution of values of another.",
       .help = "As skimage.exposure.match_histograms, from every distinct value.",
       .inputs = {{"image"}, {"reference", "Of any size.", VX_VALUE_IMAGE, VX_PORT_OWN_GRID}},
       .expand = matching_steps});
  plugin.add({.name = "match_values",
              .inputs = {{"image"}, table_port("own"), table_port("wanted")},
              .parameters = {{"precision", VX_PARAMETER_TYPE}},
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .infer = [](const vx::Step& step,
                          vx::Outputs outputs) { outputs[0]->type = step.choice("precision"); },
              .tiling = VX_TILING_LOCAL,
              .scratch_bytes =
                  [](const vx::Step& step, const vx_device_info&, const vx_region& region) {
                    return (3 * keys_at_once(region) + 1 + vx::element_count(region)) *
                           vx::type_bytes(step.output().type);
                  },
              .run = run});
}

}  // namespace intensity
