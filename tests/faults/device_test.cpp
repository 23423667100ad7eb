// Devices that run out of memory, get lost, or cannot compile.
#include "plate.hpp"

namespace faults {
namespace {

class Failing : public Plate {
 protected:
  /// plugins/failing_backend.cpp lists the faults.
  [[nodiscard]] Outcome run(const std::string& fault, const std::string& options,
                            const std::string& backend = "card") const {
    return shell_.run(
        "run p.yaml --json --plugin-path " TEST_PLUGIN_FOLDER "/" + backend + " " + options,
        "FAULT='" + fault + "'");
  }

  static std::string room_for(double images, const std::string& fault = "memory") {
    return fault + " " + std::to_string(static_cast<int>(images * image_bytes));
  }
};

class FailingCard : public Failing {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(TEST_PLUGIN_FOLDER "/card")) {
      GTEST_SKIP() << "the failing card wraps the OpenCL backend, which is not built";
    }
  }
};

using FailingCpu = Failing;

TEST_F(FailingCard, TooLittleMemoryMeansSmallerTiles) {
  add_wells(4);
  for (const char* fault : {"memory", "late"}) {
    std::filesystem::remove_all(shell_.folder / "out");
    const Outcome outcome = run(room_for(0.7, fault), "-d card:0 --no-fallback");
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(outcome.errors, HasSubstr("card:0 ran out of memory, so its work is now cut"));
    EXPECT_THAT(of_items(outcome, "device"), Each("card:0"));
    EXPECT_TRUE(written() == expected()) << fault;
  }
}

TEST_F(FailingCard, ItemsThatFitOneAtATimeAreNotCut) {
  add_wells(12);
  const Outcome outcome = run(room_for(2.9), "-d card:0 --no-fallback");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.errors, "12 of 12 items done\n");
  EXPECT_TRUE(written() == expected());
}

TEST_F(FailingCard, WithoutMemoryTheCpuTakesOverAndSaysSo) {
  add_wells(2);
  const Outcome outcome = run("memory 0", "-d card:0");
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_THAT(outcome.errors, HasSubstr("card:0 is out of memory, so its work moves to cpu"));
  EXPECT_THAT(of_items(outcome, "device"), Each("cpu"));
  EXPECT_TRUE(written() == expected());
}

TEST_F(FailingCard, WithoutFallbackItsItemsFailAndWriteNothing) {
  add_wells(2);
  for (const auto& [fault, cause] : {std::pair("memory 0", "card:0: its memory is full"),
                                     {"lost 0", "card:0: the device is lost"},
                                     {"compile 0", "card:0: the compiler has an internal error"}}) {
    const Outcome outcome = run(fault, "-d card:0 --no-fallback");
    EXPECT_EQ(outcome.status, 1) << fault;
    EXPECT_THAT(of_items(outcome, "error"), ElementsAre(HasSubstr(cause), HasSubstr(cause)));
    EXPECT_THAT(written(), IsEmpty()) << fault;
  }
}

TEST_F(FailingCard, APinnedStepNeverMoves) {
  add_wells(1);
  set_steps("{id: made, op: dilate, radius: 1, device: 'card:0'}");
  for (const char* fault : {"memory 0", "lost 0", "compile 0"}) {
    EXPECT_THAT(of_items(run(fault, "-d cpu"), "status"), ElementsAre("failed")) << fault;
    EXPECT_THAT(of_items(run(fault, "-d card:0"), "status"), ElementsAre("failed")) << fault;
    EXPECT_THAT(written(), IsEmpty()) << fault;
  }
}

TEST_F(FailingCard, WhenItIsLostTheCpuEndsTheBatchAndTheStatusTells) {
  add_wells(8);
  for (const std::string options : {"", "--memory 64K", "--trace trace.json"}) {
    std::filesystem::remove_all(shell_.folder / "out");
    const Outcome outcome = run("lost 7", "-d card:0 " + options);
    EXPECT_EQ(outcome.status, 1) << options;
    EXPECT_THAT(of_items(outcome, "status"), Each("done")) << outcome.errors;
    EXPECT_EQ(of_items(outcome, "device").back(), "cpu");
    EXPECT_THAT(json::parse(outcome.out)["errors"][0].get<std::string>(),
                HasSubstr("card:0 failed, and its work moved to cpu"));
    EXPECT_TRUE(written() == expected()) << options;
  }
}

TEST_F(FailingCard, WhatItFinishedBeforeItWasLostIsKept) {
  add_wells(8);
  const Outcome outcome = run("lost 7", "-d card:0 --no-fallback --fail-fast");
  EXPECT_EQ(outcome.status, 1);
  const auto finished = std::ranges::count(of_items(outcome, "status"), "done");
  EXPECT_GT(finished, 0);
  EXPECT_EQ(written().size(), 2 * finished);
  EXPECT_EQ(std::ranges::count(of_items(run("none", "-d card:0 --resume"), "status"), "skipped"),
            finished);
  EXPECT_TRUE(written() == expected());
}

TEST_F(FailingCard, AnotherSelectedDeviceComesBeforeTheCpu) {
  add_wells(6);
  const Outcome outcome = run("lost 0", "-d card:0,card:1");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(of_items(outcome, "device"), Each("card:1"));
  EXPECT_TRUE(written() == expected());
}

TEST_F(FailingCard, AKernelThatDoesNotCompileMovesItsItemsAndTheStatusTells) {
  add_wells(5);
  const Outcome outcome = run("compile 0", "-d card:0");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("the compiler has an internal error"));
  EXPECT_THAT(of_items(outcome, "device"), Each("cpu"));
  EXPECT_TRUE(written() == expected());
}

TEST_F(FailingCard, ACallInMemoryIsTiledOrMovedButAFailureIsThrown) {
  add_wells(1);
  std::string warnings;
  const auto dilated = [&](const std::string& fault, const std::string& device) {
    setenv("FAULT", fault.c_str(), 1);
    const voxloom::Context context(
        {.device = device,
         .plugin_paths = {TEST_PLUGIN_FOLDER "/card"},
         .log = [&](voxloom::LogLevel, const std::string& line) { warnings += line + '\n'; }});
    const voxloom::Image image = context.read(shell_.folder / "in/0.npy");
    return Volume(std::get<voxloom::Image>(context.apply("dilate", {image}, {{"radius", "1"}})))
        .values;
  };
  const auto reference = dilated("none", "cpu");
  EXPECT_EQ(dilated(room_for(0.7), "card:0"), reference);
  EXPECT_THAT(warnings, HasSubstr("card:0 ran out of memory"));
  EXPECT_EQ(dilated("memory 0", "card:0"), reference);
  EXPECT_THAT(warnings, HasSubstr("its work moves to cpu"));
  EXPECT_THAT(error_of([&] { dilated("lost 0", "card:0"); }, voxloom::Error::Kind::device),
              HasSubstr("the device is lost"));
}

TEST_F(FailingCpu, TooLittleMemoryMeansSmallerTiles) {
  add_wells(6);
  const Outcome outcome = run(room_for(1.4), "-d cpu", "cpu");
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_THAT(outcome.errors, HasSubstr("cpu ran out of memory"));
  EXPECT_TRUE(written() == expected());
}

TEST_F(FailingCpu, WithoutMemoryItsItemsFail) {
  add_wells(2);
  const Outcome outcome = run("memory 0", "-d cpu", "cpu");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(of_items(outcome, "error"), Each(HasSubstr("its memory is full")));
  EXPECT_THAT(written(), IsEmpty());
}

}  // namespace
}  // namespace faults
