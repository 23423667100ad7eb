// A folder of small images, and pipelines that run over it.
#pragma once

#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/volume.hpp"

namespace batches {

using namespace support;
using testing::ElementsAre;
using testing::HasSubstr;
using Status = voxloom::ItemReport::Status;

class Batch : public testing::Test {
 protected:
  void add_image(const std::string& name, double value = 1) const {
    context_.write(Volume({2, 2}, value).image(PixelType::uint8), folder_ / name);
  }

  [[nodiscard]] voxloom::Report run(const std::string& inputs, const std::string& outputs,
                                    const voxloom::BatchOptions& options = {}) const {
    return run_file(
        "inputs: {" + inputs +
            "}\n"
            "steps: [{id: sum, op: add, in: [a, b], type: uint8}, {id: table, op: measure}]\n"
            "outputs: {" +
            outputs + "}",
        options);
  }

  [[nodiscard]] voxloom::Report run_file(const std::string& text,
                                         const voxloom::BatchOptions& options = {}) const {
    write_file(folder_ / "p.yaml", text);
    return context_.run_batch(voxloom::Pipeline::load(folder_ / "p.yaml"), options);
  }

  [[nodiscard]] double first_value(const std::string& name) const {
    return Volume(context_.read(folder_ / name)).values[0];
  }

  [[nodiscard]] std::string refusal(const std::string& inputs, const std::string& outputs) const {
    return error_of([&] { std::ignore = run(inputs, outputs); });
  }

  /// The first `count` cells of each line.
  [[nodiscard]] std::vector<std::string> rows_of(const std::string& name, int count) const {
    std::vector<std::string> rows;
    std::istringstream lines(read_file(folder_ / name));
    for (std::string line; std::getline(lines, line);) {
      size_t end = 0;
      for (int cell = 0; cell < count; ++cell) {
        end = line.find(',', end + 1);
      }
      rows.push_back(line.substr(0, end));
    }
    return rows;
  }

  static std::vector<Status> statuses(const voxloom::Report& report) {
    std::vector<Status> all;
    std::ranges::transform(report.items, std::back_inserter(all), &voxloom::ItemReport::status);
    return all;
  }

  TemporaryFolder folder_;
  voxloom::Context context_{{.device = "cpu"}};
};

}  // namespace batches
