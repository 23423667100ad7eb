// Answers the DICOM plugin's requests on a socket that is its standard input.
#include <csignal>
#include <cstdlib>

#include <gdcmTrace.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>

#include "decoder/decoder.hpp"
#include "storage/file.hpp"
#include "storage/ratios.hpp"

namespace {

size_t largest_allocation = SIZE_MAX;

/// GDCM allocates and fills whatever a damaged length says, and can loop for ever.
void limit_work(const dicom::Request& request) {
  const storage::File file(request.path, O_RDONLY);
  const bool deflated = file.head(2048).find("1.2.840.10008.1.2.1.99") != std::string::npos;
  const int64_t bytes =
      file.size() * (deflated ? storage::best_deflate_ratio : 1) + request.encoding.frame_bytes();
  largest_allocation = (16 << 20) + 64 * std::min<int64_t>(bytes, 1 << 20) + 8 * bytes;
  const itimerval processor_time = {{}, {10 + (bytes >> 20), 0}};
  setitimer(ITIMER_PROF, &processor_time, nullptr);
}

/// GDCM's JPEG library makes up the pixels that it cannot decode, and only prints that it did.
void require_no_complaint() {
  const std::string printed = storage::File(dup(STDERR_FILENO)).head(4096);
  for (const char* words : {"remature end", "bad Huffman", "bad arithmetic", "instead of RST"}) {
    if (printed.find(words) != std::string::npos) {
      throw std::runtime_error("its JPEG data is damaged or cut short");
    }
  }
}

dicom::Reply answer(const dicom::Request& request) {
  dicom::Reply reply;
  try {
    limit_work(request);
    if (request.describe) {
      reply.header = dicom::describe(request.path);
    } else {
      storage::File(dup(STDERR_FILENO)).resize(0);
      lseek(STDERR_FILENO, 0, SEEK_SET);
      reply.pixels = dicom::decode(request);
      require_no_complaint();
    }
  } catch (const std::runtime_error& error) {
    reply = {.error = error.what()};
  } catch (const std::bad_alloc&) {
    reply = {.error = "it is damaged, or too large for the memory that is free"};
  } catch (...) {
    reply = {.error = "it is damaged or cut short, and GDCM gave up on it"};
  }
  return reply;
}

}  // namespace

[[gnu::noinline]] void* operator new(size_t size) {
  void* memory = size <= largest_allocation ? std::malloc(std::max<size_t>(size, 1)) : nullptr;
  if (memory == nullptr) {
    throw std::bad_alloc();
  }
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t) noexcept { std::free(memory); }

int main() {
  constexpr int idle_milliseconds = 3000;
  closefrom(STDERR_FILENO + 1);
  dup2(memfd_create("complaints", 0), STDERR_FILENO);
  const rlimit no_core_dump{};
  setrlimit(RLIMIT_CORE, &no_core_dump);
  gdcm::Trace::DebugOff();
  gdcm::Trace::WarningOff();
  gdcm::Trace::ErrorOff();
  try {
    const dicom::Channel channel(STDIN_FILENO);
    pollfd input = {STDIN_FILENO, POLLIN, 0};
    do {
      dicom::Reply reply = answer(channel.receive<dicom::Request>());
      channel.send(reply);
    } while (poll(&input, 1, idle_milliseconds) > 0);
  } catch (const dicom::Channel::Closed&) {
    // Freeing GDCM's dictionaries would only keep the plugin waiting.
    std::_Exit(EXIT_SUCCESS);
  } catch (...) {
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
