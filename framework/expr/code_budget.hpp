// The limit on the expressions of a pipeline's steps, and that on those of its functions.
#pragma once

#include "yaml/node.hpp"

namespace voxloom::host {

class CodeBudget {
 public:
  void spend_on(const Node& code) {
    constexpr size_t most_bytes = size_t{1} << 20;
    bytes_ += code.text.size();
    if (bytes_ > most_bytes) {
      fail_at(code.position, "the expressions up to here are longer than 1 MiB in all");
    }
  }

 private:
  size_t bytes_ = 0;
};

}  // namespace voxloom::host
