#include "progress.hpp"

#include <cmath>

#include <fmt/core.h>
#include <unistd.h>

namespace cli {

Progress::Progress(bool wanted) : enabled_(wanted && isatty(STDERR_FILENO) != 0) {}

void Progress::clear() {
  if (std::exchange(shown_, false)) {
    std::fputs("\r\033[K", stderr);
  }
}

void Progress::advance(const voxloom::ItemReport& item, size_t ended, size_t total) {
  using Seconds = std::chrono::duration<double>;
  const Clock::time_point now = Clock::now();
  if (item.seconds > 0 && timed_++ == 0) {
    start_ = now - std::chrono::duration_cast<Clock::duration>(Seconds(item.seconds));
  }
  if (!enabled_ || ended == total || (shown_ && now - drawn_ < std::chrono::milliseconds(100))) {
    return;
  }
  constexpr size_t width = 30;
  std::string line = fmt::format("[{:<{}}] {} of {}", std::string(width * ended / total, '#'),
                                 width, ended, total);
  if (timed_ > 0) {
    const auto left = std::lround(Seconds(now - start_).count() / static_cast<double>(timed_) *
                                  static_cast<double>(total - ended));
    line += fmt::format(", about {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60);
  }
  fmt::print(stderr, "\r{}\033[K", line);
  shown_ = true;
  drawn_ = now;
}

}  // namespace cli
