// The parts of the backend ABI that the host has no public way to reach, called directly.
#include <array>
#include <future>
#include <numeric>

#include <dlfcn.h>

#include <voxloom/abi/plugin.h>
#include <voxloom/sdk/abi_struct.hpp>
#include <voxloom/sdk/types.hpp>

#include "kernel_devices.hpp"

namespace {

constexpr uint32_t word_count = 1024;
constexpr uint64_t buffer_bytes = word_count * sizeof(uint32_t);

/// A sink for calls that should succeed.
constexpr vx_sink strict = {
    sizeof(vx_sink), nullptr,
    [](void*, const char* message, const char*) { ADD_FAILURE() << message; },
    [](void*, const char*) {}};
constexpr vx_sink lenient = {sizeof(vx_sink), nullptr, [](void*, const char*, const char*) {},
                             strict.warning};
constexpr vx_host host = {sizeof(vx_host), nullptr, "", [](void*, uint32_t, const char*) {}};

class Backends : public support::OnEveryDevice {
 protected:
  void SetUp() override {
    OnEveryDevice::SetUp();
    if (IsSkipped() || HasFailure()) {
      return;
    }
    const voxloom::Device chosen = context().device(GetParam());
    const std::string file = PLUGIN_FOLDER "/backend_" + chosen.backend() + ".so";
    void* library = dlopen(file.c_str(), RTLD_NOW);
    ASSERT_NE(library, nullptr) << dlerror();
    abi = reinterpret_cast<vx_plugin_entry>(dlsym(library, VX_PLUGIN_ENTRY_NAME))(&host, &strict)
              ->backends[0];
    const auto index =
        static_cast<uint32_t>(std::stoul(chosen.id().substr(chosen.backend().size() + 1)));
    ASSERT_EQ(abi->start(&host, &driver, &strict), VX_OK);
    undo_.emplace_back([this] { abi->stop(driver); });
    ASSERT_EQ(abi->open(driver, index, &device, &strict), VX_OK);
    undo_.emplace_back([this] { abi->close(device); });
    info = abi->device_info(driver, index);
  }

  void TearDown() override {
    std::for_each(undo_.rbegin(), undo_.rend(), [](const auto& step) { step(); });
  }

  vx_queue* new_queue() {
    vx_queue* queue = nullptr;
    abi->create_queue(device, &queue, &strict);
    undo_.emplace_back([=, this] { abi->destroy_queue(queue); });
    return queue;
  }

  struct Buffer {
    vx_buffer* handle;
    std::span<uint32_t> words;
  };

  Buffer new_buffer(uint32_t memory) {
    vx_buffer* handle = nullptr;
    void* data = nullptr;
    abi->allocate(device, memory, buffer_bytes, &handle, &data, &strict);
    undo_.emplace_back([=, this] { abi->release(device, handle); });
    return {handle, {static_cast<uint32_t*>(data), data != nullptr ? word_count : 0}};
  }

  void copy_all(vx_queue* queue, const Buffer& source, const Buffer& target) const {
    const vx_copy copy = {sizeof(vx_copy),
                          source.handle,
                          target.handle,
                          0,
                          0,
                          {buffer_bytes, buffer_bytes},
                          {buffer_bytes, buffer_bytes},
                          {buffer_bytes, 1, 1}};
    abi->copy(queue, &copy, &strict);
  }

  /// Returns the device's time.
  uint64_t finish(vx_queue* queue) const {
    vx_event* event = nullptr;
    uint64_t nanoseconds = 0;
    abi->record(queue, &event, &strict);
    abi->wait(event, &nanoseconds, &strict);
    abi->destroy_event(event);
    return nanoseconds;
  }

  /// A kernel that adds its last scalar to four words a thread.
  vx_status compile_adder(size_t scalars, vx_bytes cached, vx_program** program,
                          const vx_sink* sink) {
    std::vector<std::string> names(scalars);
    std::vector<vx_slot> slots = {{sizeof(vx_slot), VX_SLOT_BUFFER, "words", VX_UINT32}};
    for (size_t index = 0; index < scalars; ++index) {
      names[index] = index + 1 == scalars ? "amount" : "unused" + std::to_string(index);
      slots.push_back({sizeof(vx_slot), VX_SLOT_SCALAR, names[index].c_str(), VX_UINT32});
    }
    const char* text = R"(
#define VX_GROUP_SIZE_X 1
VX_KERNEL {
  VX_VECTOR(uint) four = VX_READ4(words, 4 * VX_GLOBAL_X);
  four.x += amount; four.y += amount; four.z += amount; four.w += amount;
  VX_WRITE4(words, 4 * VX_GLOBAL_X, four);
})";
    const auto list = vx::pointer_list(slots);
    const vx_program_source source = {
        sizeof(vx_program_source), 0, "adder", "", text, list.data(), {1, 1, 1}};
    const vx_status status = abi->compile(device, &source, cached, program, sink);
    if (status == VX_OK) {
      undo_.emplace_back([this, made = *program] { abi->destroy_program(made); });
    }
    return status;
  }

  void add(vx_queue* queue, vx_program* adder, size_t scalars, const Buffer& buffer, uint32_t first,
           uint32_t fours, uint32_t amount) const {
    std::vector<vx_slot_value> values(1 + scalars,
                                      {sizeof(vx_slot_value), nullptr, 0, vx::scalar(0U)});
    values.front() = {sizeof(vx_slot_value), buffer.handle, first * sizeof(uint32_t)};
    values.back().scalar = vx::scalar(amount);
    const std::array<uint32_t, 3> groups = {fours, 1, 1};
    abi->launch(queue, adder, vx::pointer_list(values).data(), groups.data(), &strict);
  }

  const vx_backend* abi = nullptr;
  vx_driver* driver = nullptr;
  vx_device* device = nullptr;
  const vx_device_info* info = nullptr;

 private:
  std::vector<std::function<void()>> undo_;
};

SUITE_ON_KERNEL_DEVICES(Backends);

TEST_P(Backends, StridedCopiesWorkInEveryDirection) {
  vx_queue* queue = new_queue();
  const Buffer pinned = new_buffer(VX_MEMORY_PINNED);
  const Buffer result = new_buffer(VX_MEMORY_PINNED);
  const Buffer first = new_buffer(VX_MEMORY_DEVICE);
  const Buffer second = new_buffer(VX_MEMORY_DEVICE);
  std::iota(pinned.words.begin(), pinned.words.end(), 1);
  std::ranges::fill(result.words, 0);
  // Two slices of three rows of five words.
  for (const vx_copy& copy :
       {vx_copy{
            sizeof(vx_copy), pinned.handle, first.handle, 8, 36, {28, 112}, {32, 160}, {20, 3, 2}},
        {sizeof(vx_copy), first.handle, second.handle, 36, 4, {32, 160}, {20, 60}, {20, 3, 2}},
        {sizeof(vx_copy), second.handle, result.handle, 4, 400, {20, 60}, {40, 200}, {20, 3, 2}}}) {
    abi->copy(queue, &copy, &strict);
  }
  finish(queue);
  std::vector<uint32_t> expected(word_count);
  for (uint32_t index = 0; index < 30; ++index) {
    const uint32_t row = index / 5 % 3;
    const uint32_t slice = index / 15;
    expected[100 + 50 * slice + 10 * row + index % 5] = 3 + 28 * slice + 7 * row + index % 5;
  }
  EXPECT_THAT(result.words, testing::ElementsAreArray(expected));
}

TEST_P(Backends, CopiesOfManyRowsWorkAtEveryAlignment) {
  vx_queue* queue = new_queue();
  const Buffer pinned = new_buffer(VX_MEMORY_PINNED);
  const Buffer result = new_buffer(VX_MEMORY_PINNED);
  const Buffer source = new_buffer(VX_MEMORY_DEVICE);
  const Buffer target = new_buffer(VX_MEMORY_DEVICE);
  const auto bytes_of = [](const Buffer& buffer) {
    return std::span(reinterpret_cast<uint8_t*>(buffer.words.data()), buffer_bytes);
  };
  std::ranges::generate(bytes_of(pinned), [next = 0]() mutable { return ++next % 251; });
  copy_all(queue, pinned, source);
  for (const uint64_t unit : {1, 2, 4}) {
    const vx_copy copy = {
        sizeof(vx_copy), source.handle,           target.handle,           unit,
        3 * unit,        {35 * unit, 490 * unit}, {34 * unit, 510 * unit}, {33 * unit, 13, 2}};
    abi->fill(queue, target.handle, 0, buffer_bytes, 0, &strict);
    abi->copy(queue, &copy, &strict);
    copy_all(queue, target, result);
    finish(queue);
    std::vector<uint8_t> expected(buffer_bytes);
    for (uint64_t row = 0; row < 26; ++row) {
      std::copy_n(&bytes_of(pinned)[(1 + row / 13 * 490 + row % 13 * 35) * unit], 33 * unit,
                  &expected[(3 + row / 13 * 510 + row % 13 * 34) * unit]);
    }
    EXPECT_TRUE(std::ranges::equal(bytes_of(result), expected)) << unit;
  }
}

TEST_P(Backends, AQueueFollowsAnotherAtAnyBufferOffset) {
  vx_queue* worker = new_queue();
  vx_queue* reader = new_queue();
  const Buffer pinned = new_buffer(VX_MEMORY_PINNED);
  const Buffer buffer = new_buffer(VX_MEMORY_DEVICE);
  vx_program* adder = nullptr;
  ASSERT_EQ(compile_adder(1, {}, &adder, &strict), VX_OK);
  const uint64_t start = finish(reader);
  std::vector<uint32_t> expected(word_count, 7);
  abi->fill(worker, buffer.handle, 0, buffer_bytes, 7, &strict);
  for (uint32_t first = 0; first < 150; ++first) {
    add(worker, adder, 1, buffer, first, 100, first);
    std::for_each_n(&expected[first], 400, [&](uint32_t& word) { word += first; });
  }
  vx_event* event = nullptr;
  abi->record(worker, &event, &strict);
  abi->follow(reader, event, &strict);
  abi->destroy_event(event);
  copy_all(reader, buffer, pinned);
  EXPECT_GT(finish(reader), start);
  EXPECT_THAT(pinned.words, testing::ElementsAreArray(expected));
  finish(worker);
}

TEST_P(Backends, FiveQueuesLaunchOneProgramWithManyArgumentsAtOnce) {
  // More bytes than any driver takes with a launch.
  constexpr size_t scalars = 1200;
  vx_program* adder = nullptr;
  ASSERT_EQ(compile_adder(scalars, {}, &adder, &strict), VX_OK);
  std::vector<std::future<void>> threads;
  for (uint32_t amount = 1; amount <= 5; ++amount) {
    const auto work = [=, this](vx_queue* queue, const Buffer& buffer, const Buffer& pinned) {
      abi->fill(queue, buffer.handle, 0, buffer_bytes, 0, &strict);
      for (uint32_t turn = 0; turn < 100; ++turn) {
        add(queue, adder, scalars, buffer, 0, word_count / 4, amount * turn);
      }
      copy_all(queue, buffer, pinned);
      finish(queue);
      EXPECT_THAT(pinned.words, testing::Each(amount * 4950));
    };
    threads.push_back(std::async(std::launch::async, work, new_queue(),
                                 new_buffer(VX_MEMORY_DEVICE), new_buffer(VX_MEMORY_PINNED)));
  }
  std::ranges::for_each(threads, &std::future<void>::get);
}

TEST_P(Backends, BytesThatAreNoProgramAreRejected) {
  const std::string bytes(200, 'x');
  vx_program* program = nullptr;
  EXPECT_EQ(compile_adder(1, {bytes.data(), bytes.size()}, &program, &lenient), VX_ERROR_DEVICE);
}

TEST_P(Backends, TooLargeABufferIsOutOfMemory) {
  vx_buffer* buffer = nullptr;
  void* data = nullptr;
  EXPECT_EQ(abi->allocate(device, VX_MEMORY_DEVICE, 2 * info->memory, &buffer, &data, &lenient),
            VX_ERROR_OUT_OF_MEMORY);
}

}  // namespace
