// The command, run as a user would.
#include "shell.hpp"

namespace command {
namespace {

const std::string nuclei =
    "'" VOXLOOM_SOURCE_DIR
    "/apps/examples/nuclei.yaml' -i image=in.tif "
    "-o nuclei=out/labels.tif -o table=out/table.json -o picture=out/overlay.png ";

SUITE_ON_EVERY_DEVICE(Nuclei);

TEST_P(Nuclei, AreCountedInAPhantomAndTheWorkIsTraced) {
  const Shell shell;
  shell.output("apply phantom in.tif size=[256,192] seed=5");
  // Each cell of 32 x 32 pixels holds one nucleus or none.
  const Volume image(context().read(shell.folder / "in.tif"));
  double expected = 0;
  for (int cell = 0; cell < 8 * 6; ++cell) {
    double brightest = 0;
    for (int pixel = 0; pixel < 32 * 32; ++pixel) {
      brightest =
          std::max(brightest, image.at(cell % 8 * 32 + pixel % 32, cell / 8 * 32 + pixel / 32, 0));
    }
    expected += brightest > 1000 ? 1 : 0;
  }
  const std::string profile =
      shell.output("run " + nuclei + "--trace t.json --profile --no-fallback -d " + GetParam());
  EXPECT_GT(expected, 20);
  EXPECT_EQ(std::ranges::max(Volume(context().read(shell.folder / "out/labels.tif")).values),
            expected);
  EXPECT_TRUE(shell.ask("info out/overlay.png")["color"]);
  EXPECT_EQ(shell.ask("info out/labels.tif")["unit"], "um");
  EXPECT_THAT(profile, HasSubstr("mask/compare + nuclei"));
  std::vector<double> starts;
  const json trace = json::parse(read_file(shell.folder / "t.json"));
  for (const json& event : trace["traceEvents"]) {
    if (event.value("cat", "") == "compute") {
      starts.push_back(event["ts"]);
    }
  }
  EXPECT_GE(starts.size(), 5);
  EXPECT_TRUE(std::ranges::is_sorted(starts));
}

TEST(Command, ExplainsInEveryFormAndWritesNoOutput) {
  const Shell shell;
  shell.output("apply phantom in.tif");
  const json stages = shell.ask("explain " + nuclei)["stages"];
  EXPECT_EQ(stages[0]["steps"], json({"smooth"}));
  EXPECT_EQ(stages[3]["steps"], json({"mask", "nuclei"}));
  EXPECT_GT(shell.ask("explain " + nuclei + "--memory 1M")["stages"][0]["tiles"], 1);
  EXPECT_THAT(shell.output("explain " + nuclei), HasSubstr("smooth is not fused into"));
  EXPECT_THAT(shell.output("explain " + nuclei + "--level source"), HasSubstr("vx_load_mask"));
  shell.output("explain " + nuclei + "--html plan.html");
  const std::string page = read_file(shell.folder / "plan.html");
  EXPECT_THAT(page, testing::AllOf(HasSubstr("<svg"), HasSubstr(">smooth<"),
                                   testing::Not(HasSubstr("http"))));
  EXPECT_EQ(shell.output("check " + nuclei), "1 of 1 item ready\n");
  EXPECT_GT(shell.ask("bench " + nuclei + "--repeat 1")["copy_gb_s"], 0);
  EXPECT_THAT(shell.folder.contents(), ElementsAre("in.tif", "plan.html"));
}

TEST(Command, ExitsWith2ForTheUsersMistakesAnd1ForFailures) {
  const Shell shell;
  shell.output("apply phantom in.npy size=20");
  write_file(shell.folder / "broken.npy", "text");
  const std::vector<std::tuple<std::string, int, std::string>> cases = {
      {"", 2, "Usage"},
      {"blur", 2, "'blur' is no command"},
      {"plugin", 2, "Usage"},
      {"plugin lst", 2, "'plugin lst' is no command"},
      {"--device info in.npy", 2, "'in.npy' is no command"},
      {"plugin check in.npy a=1 a=2", 2, "'a' is given twice"},
      {"env --timeout 0", 2, "above 0"},
      {"run", 2, "an argument is missing"},
      {"info in.npy --devise cpu", 2, "--devise"},
      {"info in.npy --memory lots", 2, "'lots' is no size"},
      {"info in.npy --threads 0", 2, "at least 1"},
      {"ops gausian", 2, "did you mean 'gaussian'?"},
      {"apply gaussian in.npy out.npy sigma=big", 2, "sigma=big\n        ^"},
      {"apply label in.npy out.npy -d no-such-card", 2, "The devices are"},
      {"apply label in.npy out.png", 2, "cannot write out.png"},
      {"apply label in.npy out.npy --report broken.npy", 2, "ends with .json or .html"},
      {"apply label in.npy out.npy --trace broken.npy", 2, "ends with .json"},
      {"apply statistics in.npy out.json --report out.json", 2, "would overwrite"},
      {"apply label in.npy scheme://store/out.npy", 2, "is a URL"},
      {"convert in.npy scheme://store/out.npy", 2, "is a URL"},
      {"convert in.npy z%03d.tif", 2, "'%03d' in an output's name"},
      {"convert in.npy z%d.zarr/#levels=1", 2, "'%d' in an output's name"},
      {"apply label in.npy out/{stem}_%03d.tif", 2, "'%03d' in an output's name"},
      {"convert in.npy ./in.npy", 2, "would overwrite"},
      {"apply label broken.npy out.npy", 1, "cannot read broken.npy"},
      {"info absent.tif", 1, "absent.tif: No such file"},
      {"convert in.npy in.npy/out.npy", 1, "is not a folder"}};
  for (const auto& [arguments, status, message] : cases) {
    const Outcome outcome = shell.run(arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.errors, HasSubstr(message)) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
  }
  EXPECT_THAT(shell.folder.contents(), ElementsAre("broken.npy", "in.npy"));
}

TEST(Command, AWriteThatFailsKeepsTheOldFile) {
  const Shell shell;
  write_file(shell.folder / "out.npy", "old");
  const Outcome outcome = shell.run("apply phantom out.npy", "ulimit -f 8 &&");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("cannot write out.npy: File too large"));
  EXPECT_THAT(shell.folder.contents(), ElementsAre("out.npy"));
  EXPECT_EQ(read_file(shell.folder / "out.npy"), "old");
}

TEST(Command, AnOptionsValueIsNeverTakenForTheCommand) {
  const Shell shell;
  for (const std::string folder : {"env", "plugin"}) {
    std::filesystem::create_directory(shell.folder / folder);
    EXPECT_EQ(shell.ask("-q --plugin-path " + folder + " -d cpu ops sqrt")[0]["name"], "sqrt");
  }
  EXPECT_THAT(shell.output("help plugin new"), HasSubstr("--kind"));
  EXPECT_THAT(shell.output("-q ops plugin --help"), HasSubstr("voxloom ops"));
}

TEST(Command, ANewPluginIsReportedAsJsonToo) {
  EXPECT_EQ(Shell().ask("plugin new sharper")["source"], "sharper/plugin.cpp");
}

TEST(Command, AnOptionWinsOverTheEnvironment) {
  const Shell shell;
  EXPECT_EQ(shell.run("apply phantom p.npy", "VOXLOOM_DEVICE=no-such-card").status, 2);
  shell.output("apply phantom p.npy -d cpu", "VOXLOOM_DEVICE=no-such-card");
}

TEST(Command, WithoutDriversTheCpuServesAndTheRestSayWhy) {
  const std::string listed = Shell().output("devices",
                                            "OCL_ICD_VENDORS=/nowhere OCL_ICD_FILENAMES= "
                                            "VK_DRIVER_FILES=/nowhere VK_ICD_FILENAMES=/nowhere");
  EXPECT_THAT(listed, testing::AllOf(HasSubstr("*  cpu"), HasSubstr("opencl is absent: "),
                                     HasSubstr("vulkan is absent: ")));
}

TEST(Command, DocumentsEveryOperation) {
  const Shell shell;
  std::string manual;
  for (const char* page :
       {"operations", "filters", "geometry", "intensity", "measurement", "segmentation"}) {
    manual += read_file(std::string(VOXLOOM_SOURCE_DIR "/docs/") + page + ".md");
  }
  for (const json& operation : shell.ask("ops")) {
    const std::string name = operation["name"];
    EXPECT_NE(operation["summary"], "") << name;
    EXPECT_NE(manual.find('`' + name + '`'), std::string::npos) << name;
    for (const json& parameter : operation["params"]) {
      EXPECT_NE(parameter["help"], "") << name << ' ' << parameter["name"];
    }
  }
  EXPECT_THAT(shell.output("ops gaussian"), HasSubstr("sigma: length; at least 0"));
}

}  // namespace
}  // namespace command
