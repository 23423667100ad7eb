#include "comparison.hpp"
#include "plugin/samples.hpp"
#include "plugin/trial.hpp"

namespace cli {
namespace {

using voxloom::ImageInfo;
using voxloom::Parameters;
using Outcome = std::optional<voxloom::Results>;

void require_same_results(const Outcome& actual, const Outcome& expected, double tolerance,
                          const std::string& other) {
  if (!actual || !expected) {
    throw std::runtime_error("it refuses the case here, but not " + other);
  }
  for (const auto& [name, value] : *expected) {
    require_same(actual->at(name), value, tolerance, other);
  }
}

class OperationChecker {
 public:
  OperationChecker(Testbed& testbed, const voxloom::OperationInfo& operation,
                   const Announce& announce)
      : testbed_(testbed), announce_(announce), trial_(testbed, operation, announce) {}

  /// Guarded memory starts different each time, so voxels that are left unwritten differ.
  void odd_shapes() const {
    for (const auto& [sample, parameters] : cases(odd_samples())) {
      if (const Outcome first = run(trial_.device(), sample, parameters)) {
        require_same_results(run(trial_.device(), sample, parameters), first, 0,
                             "the first time; is every voxel written?");
      }
    }
  }

  /// Each type and variant costs a compilation, so it takes the common types alone.
  void agreement(const Words& devices) const {
    std::vector<ImageInfo> samples = odd_samples();
    std::erase_if(samples, [&](const ImageInfo& sample) {
      return sample.type != trial_.sample().type && sample.type != voxloom::PixelType::float32;
    });
    const Words others = those_that_run(devices);
    for (const auto& [sample, parameters] : cases(samples)) {
      const Outcome expected = run(trial_.device(), sample, parameters);
      for (const std::string& device : expected ? others : Words()) {
        require_same_results(run(device, sample, parameters), expected, 1e-4,
                             "on " + trial_.device());
      }
    }
  }

  /// False if the operation cannot be tiled.
  [[nodiscard]] bool tiling(const std::string& device) const {
    // A halo is the same on every device, so one sample will do for the others.
    std::vector<ImageInfo> samples = long_samples(trial_.sample().type);
    if (device != trial_.device()) {
      samples = {samples[trial_.sample().shape.size() == 3 ? 0 : 3]};
    }
    return std::ranges::all_of(cases(samples, device == "cpu"), [&](const auto& each) {
      const Outcome whole = run(device, each.first, each.second);
      const Outcome tiled = whole ? run_in_tiles(device, each.first, each.second) : std::nullopt;
      if (tiled) {
        require_same_results(tiled, whole, 1e-6,
                             "without tiles; does `input_region` cover all that it reads, and "
                             "`merge` keep all?");
      }
      return tiled || !whole;
    });
  }

  void concurrency() const {
    const ImageInfo sample =
        long_samples(trial_.sample().type)[trial_.sample().shape.size() == 3 ? 0 : 3];
    const Parameters parameters = trial_.variants().front();
    const voxloom::Context& context = testbed_.context(trial_.device());
    announce_(case_text(sample, parameters, trial_.device()));
    std::array<Outcome, 4> alone;
    for (uint32_t seed = 0; seed < alone.size(); ++seed) {
      alone[seed] = trial_.run(context, sample, parameters, seed);
    }
    if (!alone[0]) {
      throw Inapplicable("it refuses the larger sample");
    }
    on_four_threads([&](uint32_t seed) {
      for (int round = 0; round < 5; ++round) {
        require_same_results(trial_.run(context, sample, parameters, seed), alone[seed], 0,
                             "when it runs alone; does it keep state between calls?");
      }
    });
  }

  [[nodiscard]] const std::string& own_device() const { return trial_.device(); }

  /// Besides its own.
  [[nodiscard]] Words those_that_run(Words devices) const {
    std::erase_if(devices, [&](const std::string& device) {
      return device == trial_.device() || !run(device, trial_.sample(), trial_.variants().front());
    });
    if (devices.empty()) {
      throw Inapplicable("only " + trial_.device() + " runs it");
    }
    return devices;
  }

 private:
  /// Each sample with the first parameters, and the first sample with the others.
  [[nodiscard]] std::vector<std::pair<ImageInfo, Parameters>> cases(
      const std::vector<ImageInfo>& samples, bool with_variants = true) const {
    const std::vector<Parameters> variants = trial_.variants();
    std::vector<std::pair<ImageInfo, Parameters>> all;
    for (size_t index = 0; index < samples.size() + (with_variants ? variants.size() - 1 : 0);
         ++index) {
      const bool is_variant = index >= samples.size();
      all.emplace_back(samples[is_variant ? 0 : index],
                       variants[is_variant ? index - samples.size() + 1 : 0]);
    }
    return all;
  }

  [[nodiscard]] Outcome run(const std::string& device, const ImageInfo& sample,
                            const Parameters& parameters, int64_t memory = 0) const {
    announce_(case_text(sample, parameters, device));
    return trial_.run(testbed_.context(device, memory), sample, parameters);
  }

  /// With the least memory that will do.
  [[nodiscard]] Outcome run_in_tiles(const std::string& device, const ImageInfo& sample,
                                     const Parameters& parameters) const {
    for (int64_t memory = 96 << 10;; memory *= 2) {
      try {
        return run(device, sample, parameters, memory);
      } catch (const voxloom::Error& error) {
        if (std::string_view(error.what()).find("cannot be tiled") != std::string_view::npos) {
          return std::nullopt;
        }
        if (error.kind() != voxloom::Error::Kind::out_of_memory || memory > 1 << 28) {
          throw;
        }
      }
    }
  }

  Testbed& testbed_;
  const Announce& announce_;
  Trial trial_;
};

void add_check(Checks& checks, const std::string& name, Testbed& testbed,
               const voxloom::OperationInfo& operation,
               const std::function<void(const OperationChecker&)>& body) {
  checks.push_back({name, [&testbed, operation, body](const Announce& announce) {
                      body(OperationChecker(testbed, operation, announce));
                    }});
}

}  // namespace

void add_operation_checks(Checks& checks, Testbed& testbed,
                          const voxloom::OperationInfo& operation) {
  const auto add = [&](const char* what, const std::function<void(const OperationChecker&)>& body) {
    add_check(checks, fmt::format("{}: {}", operation.name, what), testbed, operation, body);
  };
  add("odd shapes, all types, guard bytes", &OperationChecker::odd_shapes);
  add("tiled equals whole", [](const OperationChecker& checker) {
    if (!checker.tiling(checker.own_device())) {
      throw Inapplicable("it takes whole volumes");
    }
  });
  add("concurrent calls", &OperationChecker::concurrency);
  add("devices agree", [&testbed](const OperationChecker& checker) {
    checker.agreement(testbed.devices());
    for (const std::string& device : checker.those_that_run(testbed.devices())) {
      std::ignore = checker.tiling(device);
    }
  });
}

void add_backend_checks(Checks& checks, Testbed& testbed, const std::string& backend) {
  Words devices = testbed.devices();
  std::erase_if(devices, [&](const std::string& id) {
    return testbed.context().device(id).backend() != backend;
  });
  checks.push_back(
      {backend + ": devices", [&testbed, backend, devices](const Announce&) {
         if (devices.empty()) {
           const auto absent = testbed.context().absent_backends();
           throw Inapplicable(absent.contains(backend) ? absent.at(backend) : "none is selected");
         }
         for (const std::string& id : devices) {
           const voxloom::Device device = testbed.context().device(id);
           if (device.name().empty() || device.memory() == 0 || device.properties().empty()) {
             throw std::runtime_error(id + " reports no name, no memory or no property");
           }
         }
       }});
  for (const std::string& device : devices) {
    for (const voxloom::OperationInfo& operation : testbed.context().operations()) {
      add_check(checks, fmt::format("{}: {}", device, operation.name), testbed, operation,
                [device](const OperationChecker& checker) {
                  if (device == checker.own_device()) {
                    checker.odd_shapes();
                  } else {
                    checker.agreement({device});
                  }
                  std::ignore = checker.tiling(device);
                });
    }
  }
}

}  // namespace cli
