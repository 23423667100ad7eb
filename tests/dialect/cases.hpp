// Many expressions in one kernel, because compiling takes far longer than running.
#pragma once

#include <cmath>

#include "support/devices.hpp"
#include "support/volume.hpp"

namespace dialect {

inline voxloom::Image evaluate(const voxloom::Context& context, const std::string& code,
                               const voxloom::Inputs& inputs, const std::string& more = "") {
  const std::string step = "[{op: expr, code: '" + code + "'" + more + "}]";
  return std::get<voxloom::Image>(support::run_steps(context, step, inputs));
}

/// Computes all of `codes` in one expression, which a further input makes choose between them.
class Cases {
 public:
  Cases(const voxloom::Context& context, const std::vector<std::string>& codes,
        voxloom::Inputs inputs, std::string more = "")
      : context_(context), inputs_(std::move(inputs)), more_(std::move(more)) {
    for (size_t index = 0; index + 1 < codes.size(); ++index) {
      code_ += "where(choice == " + std::to_string(index) + ", " + codes[index] + ", ";
    }
    code_ += codes.back() + std::string(codes.size() - 1, ')');
  }

  template <class T>
  std::vector<T> values(size_t index) {
    const auto count = static_cast<size_t>(inputs_.begin()->second.pixel_count());
    inputs_.insert_or_assign("choice",
                             support::row_of(std::vector(count, static_cast<uint8_t>(index))));
    return support::values_of<T>(evaluate(context_, code_, inputs_, more_));
  }

 private:
  const voxloom::Context& context_;
  voxloom::Inputs inputs_;
  std::string more_;
  std::string code_;
};

/// Each value of one list beside each of the other.
template <class A, class B>
std::pair<std::vector<A>, std::vector<B>> all_pairs(const std::vector<A>& firsts,
                                                    const std::vector<B>& seconds) {
  std::pair<std::vector<A>, std::vector<B>> pairs;
  for (const A first : firsts) {
    for (const B second : seconds) {
      pairs.first.push_back(first);
      pairs.second.push_back(second);
    }
  }
  return pairs;
}

/// Zeros of both signs differ, and NaNs do not.
template <class T>
bool is_same_value(T a, T b) {
  return (a == b && std::signbit(a) == std::signbit(b)) || (std::isnan(a) && std::isnan(b));
}

}  // namespace dialect
