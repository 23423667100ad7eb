// The spans of a run, as a trace and as a profile.
#pragma once

#include "printing.hpp"

namespace cli {

/// In the Trace Event format, with a process for each device and a thread for each queue.
Json trace_json(const std::vector<voxloom::Span>& spans);

/// The sums for each stage, transfer and file, in order of first appearance.
Json profile_json(const std::vector<voxloom::Span>& spans);
void print_profile(const std::vector<voxloom::Span>& spans);

}  // namespace cli
