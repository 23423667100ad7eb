// Whether two results agree, and where they do not.
#pragma once

#include "printing.hpp"

namespace cli {

/// Throws unless they agree within `tolerance` of the largest magnitude. With a tolerance, one
/// integer in a thousand may be rounded the other way. `other` names `expected` in the message.
void require_same(const voxloom::Value& actual, const voxloom::Value& expected, double tolerance,
                  const std::string& other);

}  // namespace cli
