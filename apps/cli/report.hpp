// What a batch did, for programs and for people.
#pragma once

#include "printing.hpp"

namespace cli {

Json report_json(const voxloom::Report& report, const voxloom::Context& context);
/// "3 of 5 items done, 1 skipped, 1 failed"
std::string summary_of(const voxloom::Report& report);
/// Prints the cause, if the item failed of its own.
void print_failure(const voxloom::ItemReport& item);
size_t failures_in(const voxloom::Report& report);

}  // namespace cli
