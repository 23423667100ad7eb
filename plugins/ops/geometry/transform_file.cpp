// The order and meaning of each kind's parameters are those of its class in ITK.
#include "transform_file.hpp"

#include <fstream>

namespace geometry {
namespace {

using Numbers = std::span<const double>;

struct Entry {
  std::string kind;
  std::vector<double> parameters{};
  std::vector<double> fixed{};
};

Affine turn_about(int axis, double angle) {
  const int first = (axis + 1) % 3;
  const int second = (axis + 2) % 3;
  Affine turn;
  turn.matrix[first][first] = turn.matrix[second][second] = std::cos(angle);
  turn.matrix[second][first] = std::sin(angle);
  turn.matrix[first][second] = -std::sin(angle);
  return turn;
}

/// From the vector part of a unit quaternion.
Affine versor(Numbers parts) {
  const double scale = 1 / std::max(std::hypot(parts[0], parts[1], parts[2]), 1.0);
  const double x = parts[0] * scale;
  const double y = parts[1] * scale;
  const double z = parts[2] * scale;
  const double w = std::sqrt(std::max(1 - x * x - y * y - z * z, 0.0));
  return {{{{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)},
            {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)},
            {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)}}}};
}

Affine scaling(Numbers factors) {
  Affine map;
  for (size_t axis = 0; axis < factors.size(); ++axis) {
    map.matrix[axis][axis] = factors[axis];
  }
  return map;
}

Affine shifted(Affine map, Numbers translation) {
  std::ranges::copy(translation, map.offset.begin());
  return map;
}

Affine general(Numbers values, size_t rank) {
  Affine map;
  for (size_t index = 0; index < rank * rank; ++index) {
    map.matrix[index / rank][index % rank] = values[index];
  }
  return shifted(map, values.last(rank));
}

Affine euler(Numbers values, bool is_zyx) {
  const Affine x = turn_about(VX_X, values[0]);
  const Affine y = turn_about(VX_Y, values[1]);
  return shifted(turn_about(VX_Z, values[2]) * (is_zyx ? y * x : x * y), values.last(3));
}

/// ITK adds these scales and skews to the rotation, rather than multiplying by them.
Affine versor_plus(Numbers values) {
  Affine map = shifted(versor(values), values.subspan(3, 3));
  Numbers skews = values.subspan(9);
  for (int index = 0; index < 9; ++index) {
    double& element = map.matrix[index / 3][index % 3];
    if (index % 4 == 0) {
      element += values[6 + index / 4] - 1;
    } else if (!skews.empty()) {
      element += skews.front();
      skews = skews.subspan(1);
    }
  }
  return map;
}

Affine versor_times(Numbers values) {
  const Affine skew{{{{1, values[9], values[10]}, {0, 1, values[11]}, {0, 0, 1}}}};
  return shifted(versor(values) * scaling(values.subspan(6, 3)) * skew, values.subspan(3, 3));
}

/// As if its centre were the origin.
Affine uncentred(const Entry& entry, size_t rank) {
  const Numbers values = entry.parameters;
  const auto is = [&](std::string_view family, size_t count) {
    const bool matches = entry.kind == vx::text(family, "Transform");
    if (matches && values.size() != count) {
      throw vx::invalid(
          vx::text("its ", entry.kind, " has ", values.size(), " parameters, but needs ", count));
    }
    return matches;
  };
  if (is("Identity", 0)) {
    return {};
  }
  if (is("Translation", rank)) {
    return shifted({}, values);
  }
  if (is("Scale", rank)) {
    return scaling(values);
  }
  if (is("Affine", rank * rank + rank) || is("Rigid3D", rank * rank + rank)) {
    return general(values, rank);
  }
  if (is("Euler2D", 3) || is("Rigid2D", 3)) {
    return shifted(turn_about(VX_Z, values[0]), values.last(2));
  }
  if (is("Similarity2D", 4)) {
    return shifted(turn_about(VX_Z, values[1]) * scaling({{values[0], values[0]}}), values.last(2));
  }
  if (is("Euler3D", 6)) {
    return euler(values, entry.fixed.size() > 3 && entry.fixed[3] != 0);
  }
  if (is("Versor", 3) || is("VersorRigid3D", 6)) {
    return shifted(versor(values), values.subspan(3));
  }
  if (is("Similarity3D", 7)) {
    return shifted(versor(values) * scaling({{values[6], values[6], values[6]}}),
                   values.subspan(3, 3));
  }
  if (is("ScaleVersor3D", 9) || is("ScaleSkewVersor3D", 15)) {
    return versor_plus(values);
  }
  if (is("ComposeScaleSkewVersor3D", 12)) {
    return versor_times(values);
  }
  throw vx::invalid(vx::text("its ", entry.kind,
                             " is no linear transform that is known here; save it as an "
                             "AffineTransform, or as a displacement field for warp"));
}

Affine centred(const Entry& entry, size_t rank) {
  const Affine map = uncentred(entry, rank);
  if (entry.fixed.empty()) {
    return map;
  }
  if (entry.fixed.size() < rank) {
    throw vx::invalid(vx::text("the centre of its ", entry.kind, " needs ", rank, " numbers"));
  }
  const Affine to_centre = shifted({}, Numbers(entry.fixed).first(rank));
  Affine to_origin;
  std::ranges::transform(to_centre.offset, to_origin.offset.begin(), std::negate());
  return to_centre * map * to_origin;
}

std::vector<double> numbers_in(std::istringstream& words) {
  std::vector<double> numbers;
  while (!words.eof() && !(words >> std::ws).eof()) {
    if (!(words >> numbers.emplace_back())) {
      throw vx::invalid("a parameter is not a finite number");
    }
  }
  return numbers;
}

/// From a name such as Euler3DTransform_double_3_3.
std::string kind_in(const std::string& name, int rank) {
  if (!name.ends_with(vx::text('_', rank, '_', rank))) {
    throw vx::invalid(
        vx::text("its ", name, " does not suit an image with ", rank, " spatial axes"));
  }
  const std::string kind = name.substr(0, name.find('_'));
  return kind == "MatrixOffsetTransformBase" ? "AffineTransform" : kind;
}

std::vector<Entry> entries_in(const std::string& path, int rank) {
  constexpr std::string_view signature = "#Insight Transform File";
  std::ifstream file(path);
  std::string line(signature.size(), ' ');
  if (!file.read(line.data(), std::ssize(line)) || line != signature || !std::getline(file, line)) {
    throw vx::invalid("it is not in ITK's text format; save it with the extension .tfm");
  }
  std::vector<Entry> entries;
  while (std::getline(file, line)) {
    std::istringstream words(line);
    words.imbue(std::locale::classic());
    std::string key;
    words >> key;
    if (key == "Transform:") {
      words >> key;
      entries.push_back({kind_in(key, rank)});
    } else if (!entries.empty() && (key == "Parameters:" || key == "FixedParameters:")) {
      (key == "Parameters:" ? entries.back().parameters : entries.back().fixed) = numbers_in(words);
    } else if (!key.empty() && !key.starts_with('#')) {
      throw vx::invalid(vx::text("a line starts with the unexpected '", key.substr(0, 40), "'"));
    }
  }
  return entries;
}

}  // namespace

Affine read_transform(const std::string& path, int rank) {
  try {
    const std::vector<Entry> entries = entries_in(path, rank);
    const bool is_composite = !entries.empty() && entries[0].kind == "CompositeTransform";
    if (!is_composite && entries.size() != 1) {
      throw vx::invalid("it must hold one transform, or a CompositeTransform of several");
    }
    // A composite applies its last part first.
    Affine product;
    for (const Entry& entry : std::span(entries).subspan(is_composite ? 1 : 0)) {
      product = product * centred(entry, rank);
    }
    return product;
  } catch (const vx::Error& error) {
    throw vx::invalid(vx::text("cannot use the `transform` ", path, ": ", error.what()),
                      "transform");
  }
}

}  // namespace geometry
