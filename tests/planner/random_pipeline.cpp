#include "random_pipeline.hpp"

#include <cstdlib>
#include <random>
#include <set>

namespace planner {
namespace {

using Words = std::vector<std::string>;

/// Every draw is a statement of its own, or part of a braced list, because compilers evaluate
/// arguments and operands in different orders.
class Author {
 public:
  explicit Author(uint32_t seed) : random_(seed) {}

  RandomPipeline write() {
    add_inputs();
    for (int count = between(3, 8); count > 0; --count) {
      add_step();
    }
    std::set<std::string> outputs = {values_.back().name};
    for (int count = between(0, 2); count > 0; --count) {
      outputs.insert(values_[between(2, std::ssize(values_) - 1)].name);
    }
    result_.image_outputs.assign(outputs.begin(), outputs.end());
    outputs.insert(result_.table_outputs.begin(), result_.table_outputs.end());
    result_.text = "inputs:\n  a:\n  b:\nsteps:\n" + steps_ + "outputs:\n";
    for (const std::string& name : outputs) {
      result_.text += "  " + name + ":\n";
    }
    return result_;
  }

 private:
  /// Values combine only within one grid.
  struct Value {
    std::string name;
    int grid = 0;
  };

  int between(int64_t low, int64_t high) { return low + random_() % (high - low + 1); }
  std::string number(int low, int high) { return std::to_string(between(low, high)); }
  std::string one_of(const Words& words) { return words[between(0, std::ssize(words) - 1)]; }

  static std::string joined(const Words& words) {
    std::string text;
    for (const std::string& word : words) {
      text += word;
    }
    return text;
  }

  std::string per_axis(const Words& choices) {
    std::string text = "[" + one_of(choices);
    for (int axis = 1; axis < rank_; ++axis) {
      text += ", " + one_of(choices);
    }
    return text + "]";
  }

  std::string border() {
    return ", border: " + one_of({"nearest", "reflect", "mirror", "wrap", "wrap", "constant"});
  }

  void add_inputs() {
    rank_ = between(0, 3) == 0 ? 2 : 3;
    // The planner cuts rows last, so only long ones get cut.
    const bool long_rows = between(0, 2) == 0;
    support::Shape shape = {between(23, 37), between(29, 45), between(31, 60)};
    if (rank_ == 2) {
      shape = {between(150, 250), between(150, 350)};
    } else if (long_rows) {
      shape = {between(5, 8), between(6, 10), between(1500, 2500)};
    }
    const int outer_axes = rank_ == 3 ? std::max(between(-3, 2), 0) : 0;
    const std::array types = {support::PixelType::uint8, support::PixelType::int16,
                              support::PixelType::uint16, support::PixelType::float32};
    // Only `a` has channels and time, so `b` broadcasts.
    for (const char* name : {"b", "a"}) {
      const support::Volume pixels = support::noise(shape, 0, 200, random_());
      result_.inputs.emplace(name, pixels.image(types[between(0, 3)]));
      values_.push_back({name});
      shape.insert(shape.begin(), outer_axes, 2);
    }
  }

  std::string partner_of(const Value& value) {
    Words names;
    for (const Value& other : values_) {
      if (other.grid == value.grid) {
        names.push_back(other.name);
      }
    }
    return one_of(names);
  }

  Value add(const Words& body, int grid) {
    const std::string name = "s" + std::to_string(++step_count_);
    steps_ += "  - {id: " + name + ", op: " + joined(body) + "}\n";
    return values_.emplace_back(Value{name, grid});
  }

  Words pointwise(const Value& source) {
    const std::string& name = source.name;
    switch (between(0, 5)) {
      case 0:
        return {one_of({"add", "subtract", "multiply", "divide", "maximum"}), ", in: ", name,
                ", value: ", number(2, 9)};
      case 1:
        return {one_of({"add", "subtract", "minimum", "maximum", "mask"}),
                ", in: [",
                name,
                ", ",
                partner_of(source),
                "]"};
      case 2: return {"clamp, min: 3, max: ", number(50, 150), ", in: ", name};
      case 3: return {"cast, type: ", one_of({"uint8", "int16", "float32"}), ", in: ", name};
      case 4:
        return {"expr, code: 'where(", name,          " > 90, sqrt(abs(", name, ")), ",
                partner_of(source),    " * 0.3 + 1)'"};
      default: return {"expr, code: '", name, " + x - 2 * y", rank_ == 3 ? " + z % 3'" : "'"};
    }
  }

  Words neighbours(const Value& source) {
    const Words offsets = {"-3", "-1", "0", "0", "1", "2"};
    return {"expr, code: '",   source.name, per_axis(offsets), " - 0.5 * ", partner_of(source),
            per_axis(offsets), "'",         border()};
  }

  Words filter(const Value& source) {
    const std::string input = ", in: " + source.name;
    switch (between(0, 3)) {
      case 0: return {"gaussian, sigma: ", per_axis({"0", "0.5", "0.8"}), input, border()};
      case 1: return {"mean, radius: ", per_axis({"0", "1", "2"}), input, border()};
      default:
        return {one_of({"median", "erode", "dilate", "top_hat"}),
                ", radius: ",
                per_axis({"0", "1", "1", "2"}),
                ", shape: ",
                one_of({"box", "ball", "cross"}),
                input,
                border()};
    }
  }

  void add_segmentation(const Value& source) {
    const Value mask = add({"threshold_otsu, in: ", source.name}, source.grid);
    if (between(0, 2) == 0) {
      // An image without background is infinitely far from it, and infinities make NaNs, whose
      // sign is nobody's promise.
      add({"distance, in: ", mask.name}, mask.grid);
      add({"minimum, value: 99"}, mask.grid);
      return;
    }
    const Value labels =
        add({"label, in: ", mask.name, ", connectivity: ", one_of({"face", "edge", "full"})},
            mask.grid);
    if (between(0, 1) == 0) {
      add({"measure, in: [", labels.name, ", ", partner_of(labels), "]"}, labels.grid);
      result_.table_outputs.push_back(values_.back().name);
      values_.pop_back();
    }
    if (between(0, 1) == 0) {
      add({"cast, type: uint16, in: ", labels.name}, labels.grid);
    }
  }

  void add_step() {
    const bool branches = between(0, 3) == 0;
    const Value source = branches ? values_[between(0, std::ssize(values_) - 1)] : values_.back();
    const int kind = between(0, 11);
    if (kind < 4) {
      add(pointwise(source), source.grid);
    } else if (kind < 6) {
      add(neighbours(source), source.grid);
    } else if (kind < 9) {
      add(filter(source), source.grid);
    } else if (kind < 11) {
      add_segmentation(source);
    } else {
      add({"resample, in: ", source.name, ", spacing: ", per_axis({"0.8", "1", "1.3", "2"}),
           ", interpolation: ", one_of({"nearest", "linear", "linear", "cubic"})},
          step_count_ + 1);
    }
  }

  std::mt19937 random_;
  RandomPipeline result_;
  std::vector<Value> values_;
  std::string steps_;
  int step_count_ = 0;
  int rank_ = 3;
};

}  // namespace

RandomPipeline random_pipeline(uint32_t seed) { return Author(seed).write(); }

int seed_count(int usual) {
  const char* given = std::getenv("VOXLOOM_TEST_SEEDS");
  return given != nullptr ? std::stoi(given) : usual;
}

}  // namespace planner
