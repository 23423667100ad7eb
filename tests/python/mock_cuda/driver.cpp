// A CUDA driver with two cards in host memory. A stream's work runs only when something waits for
// it, so a missing wait gives a wrong result. Every kernel copies its input to its output.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <sstream>
#include <utility>
#include <vector>

namespace {

constexpr int invalid_value = 1;
constexpr int invalid_context = 201;
constexpr int not_supported = 801;

struct Stream {
  int card = 0;
  std::deque<std::function<void()>> queued{};
  size_t ended = 0;

  void run_until(size_t count) {
    while (ended < count) {
      const auto work = std::move(queued.front());
      queued.pop_front();
      ++ended;
      work();
    }
  }
  [[nodiscard]] size_t end() const { return ended + queued.size(); }
};

struct Event {
  Stream* stream = nullptr;
  size_t count = 0;
};

struct Allocation {
  int card;
  std::vector<char> bytes;
};

std::recursive_mutex mutex;
/// The first two are the cards' default streams.
auto& streams = *new std::list<Stream>{{0}, {1}};
auto& allocations = *new std::map<const char*, Allocation>();
thread_local int depth = 0;
thread_local int cards[8];

/// Runs the body with the card whose context is current.
template <class Body>
int on_card(const Body& body) {
  const std::lock_guard lock(mutex);
  if (depth == 0) {
    return invalid_context;
  }
  body(cards[depth - 1]);
  return 0;
}

Stream& stream_of(Stream* handle, int card) {
  return reinterpret_cast<uintptr_t>(handle) > 2 ? *handle : *std::next(streams.begin(), card);
}

int enqueue(Stream* stream, const std::function<void()>& work) {
  return on_card([&](int card) { stream_of(stream, card).queued.push_back(work); });
}

/// Its card and the bytes from the address to its end, or none.
std::pair<int, size_t> allocation_at(const char* address) {
  const std::lock_guard lock(mutex);
  auto found = allocations.upper_bound(address);
  if (found == allocations.begin()) {
    return {};
  }
  const auto& [start, allocation] = *--found;
  const ptrdiff_t rest = start + allocation.bytes.size() - address;
  return {allocation.card, std::max<ptrdiff_t>(rest, 0)};
}

template <class T>
int give(T* target, T value) {
  *target = value;
  return 0;
}

}  // namespace

extern "C" {

int cuInit() { return 0; }
int cuDriverGetVersion(int* version) { return give(version, 12000); }
int cuGetErrorName() { return invalid_value; }
int cuGetErrorString() { return invalid_value; }
int cuDeviceGetCount(int* count) { return give(count, 2); }
int cuDeviceGet(int* card, int ordinal) { return give(card, ordinal); }
int cuDeviceGetName(char* name, int size, int card) {
  return std::snprintf(name, size, "Mock RTX %d", card) < 0 ? invalid_value : 0;
}
int cuDeviceGetUuid_v2(char* uuid, int card) { return give(uuid, static_cast<char>(1 + card)); }
int cuDeviceTotalMem_v2(size_t* bytes) { return give(bytes, size_t{1} << 30); }
int cuDeviceGetAttribute(int* value, int attribute) {
  const std::map<int, int> known = {{1, 1024}, {8, 49152}, {16, 4}, {75, 9}};
  return give(value, known.contains(attribute) ? known.at(attribute) : 0);
}

int cuDevicePrimaryCtxRetain(intptr_t* context, int card) {
  return give(context, intptr_t{1} + card);
}
int cuDevicePrimaryCtxRelease_v2() { return 0; }
int cuCtxPushCurrent_v2(intptr_t context) {
  return give(&cards[depth++], static_cast<int>(context - 1));
}
int cuCtxPopCurrent_v2() { return give(&depth, depth - 1); }
int cuCtxSynchronize() {
  return on_card([](int card) {
    for (Stream& stream : streams) {
      stream.run_until(stream.card == card ? stream.end() : 0);
    }
  });
}

int cuMemAlloc_v2(char** address, size_t size) {
  return on_card([&](int card) {
    Allocation made = {card, std::vector<char>(size, '\xee')};
    *address = made.bytes.data();
    allocations[*address] = std::move(made);
  });
}
int cuMemFree_v2(char* address) {
  cuCtxSynchronize();
  return on_card([&](int) { allocations.erase(address); });
}
int cuMemHostAlloc(char** address, size_t size) { return give(address, new char[size]); }
int cuMemFreeHost(const char* address) {
  delete[] address;
  return 0;
}
int cuPointerGetAttribute(int* value, int attribute, const char* address) {
  const auto [card, rest] = allocation_at(address);
  return attribute == 9 && rest > 0 ? give(value, card) : invalid_value;
}

int cuStreamCreate(Stream** stream) {
  return on_card([&](int card) { *stream = &streams.emplace_back(card); });
}
int cuStreamDestroy_v2() { return 0; }
int cuStreamSynchronize(Stream* handle) {
  return on_card(
      [&](int card) { stream_of(handle, card).run_until(stream_of(handle, card).end()); });
}
int cuStreamWaitEvent(Stream* stream, const Event* event) {
  return enqueue(stream, [awaited = *event] { awaited.stream->run_until(awaited.count); });
}
int cuMemcpyAsync(char* target, const char* source, size_t size, Stream* stream) {
  return enqueue(stream, [=] { std::memcpy(target, source, size); });
}
int cuMemsetD32Async(uint32_t* target, uint32_t word, size_t count, Stream* stream) {
  return enqueue(stream, [=] { std::fill_n(target, count, word); });
}
int cuMemAllocAsync() { return not_supported; }
int cuMemFreeAsync() { return not_supported; }
int cuMemcpy3DAsync_v2() { return not_supported; }
int cuMemcpyHtoDAsync_v2() { return not_supported; }

int cuEventCreate(Event** event) { return give(event, new Event()); }
int cuEventDestroy_v2(const Event* event) {
  delete event;
  return 0;
}
int cuEventRecord(Event* event, Stream* handle) {
  return on_card(
      [&](int card) { *event = {&stream_of(handle, card), stream_of(handle, card).end()}; });
}
int cuEventSynchronize(const Event* event) {
  return on_card([&](int) { event->stream->run_until(event->count); });
}
int cuEventElapsedTime(float* milliseconds) { return give(milliseconds, 0.0F); }

int cuModuleLoadData(std::string** module, const char* text) {
  return give(module, new std::string(text));
}
int cuModuleUnload(const std::string* module) {
  delete module;
  return 0;
}
int cuModuleGetFunction(std::string** function, std::string* module) {
  return give(function, module);
}
/// Its arguments are a struct with a member on each line, the 64-bit ones first.
int cuLaunchKernel(const std::string* text, int, int, int, int, int, int, int, Stream* stream,
                   char*** parameters) {
  std::istringstream members(text->substr(text->find("struct vx_block {\n")));
  const char* source = nullptr;
  char* target = nullptr;
  std::string line;
  std::getline(members, line);
  for (char** word = parameters[0]; std::getline(members, line) && line != "};"; ++word) {
    source = line.starts_with("const vx_stored_") ? *word : source;
    target = line.starts_with("vx_stored_") ? *word : target;
  }
  const size_t size = std::min(allocation_at(source).second, allocation_at(target).second);
  return size > 0 ? cuMemcpyAsync(target, source, size, stream) : invalid_value;
}
}
