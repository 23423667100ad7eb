#include "decoders.hpp"

#include <csignal>
#include <mutex>

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>

#include "storage/file.hpp"

namespace dicom {
namespace {

namespace fs = std::filesystem;

/// Beside the plugin.
const fs::path& program() {
  static const fs::path path = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&ask_decoder), &library);
    return fs::absolute(library.dli_fname).parent_path() / VOXLOOM_DICOM_DECODER;
  }();
  return path;
}

/// Gives 0 or an error number. In a group of its own, the decoder does not see the user's Ctrl-C.
int spawn(int socket, pid_t& process) {
  std::string name = program();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  const std::array<char*, 2> arguments = {name.data(), nullptr};
  const int error =
      posix_spawn(&process, name.c_str(), &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

class Decoder {
 public:
  Decoder() {
    std::array<int, 2> ends{};
    int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno;
    if (error == 0) {
      socket_.emplace(ends[0]);
      error = spawn(storage::File(ends[1]).handle(), process_);
    }
    if (error != 0) {
      throw vx::file_error(vx::text("cannot start the DICOM decoder ", program().string(), ": ",
                                    std::generic_category().message(error)));
    }
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { end(); }

  /// A forked child must leave its parent's decoders alone.
  [[nodiscard]] bool is_ours() const { return parent_ == getpid(); }

  /// Empty if the decoder has ended.
  std::optional<Reply> ask(Request& request) {
    try {
      const Channel channel(socket_->handle());
      channel.send(request);
      return channel.receive<Reply>();
    } catch (const Channel::Closed&) {
      return std::nullopt;
    }
  }

  /// Gives the status of `waitpid`.
  int end() {
    int status = 0;
    if (is_ours() && process_ != 0) {
      shutdown(socket_->handle(), SHUT_RDWR);
      while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
      }
      process_ = 0;
    }
    return status;
  }

 private:
  pid_t parent_ = getpid();
  pid_t process_ = 0;
  std::optional<storage::File> socket_;
};

/// Loading GDCM takes far longer than reading a slice, so a decoder serves many files.
class IdleDecoders {
 public:
  std::unique_ptr<Decoder> take() {
    const std::lock_guard lock(mutex_);
    std::erase_if(decoders_, [](const auto& decoder) { return !decoder->is_ours(); });
    if (decoders_.empty()) {
      return nullptr;
    }
    std::unique_ptr<Decoder> decoder = std::move(decoders_.back());
    decoders_.pop_back();
    return decoder;
  }

  void add(std::unique_ptr<Decoder> decoder) {
    const std::lock_guard lock(mutex_);
    decoders_.push_back(std::move(decoder));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Decoder>> decoders_;
};

}  // namespace

Reply ask_decoder(Request request) {
  static IdleDecoders idle;
  request.path = fs::absolute(request.path);
  std::unique_ptr<Decoder> decoder = idle.take();
  std::optional<Reply> reply = decoder ? decoder->ask(request) : std::nullopt;
  // An idle decoder ends by itself after a while, so only a new one's death is the file's fault.
  if (!reply) {
    decoder = std::make_unique<Decoder>();
    reply = decoder->ask(request);
  }
  if (!reply) {
    constexpr int loader_failure = 127;
    const int status = decoder->end();
    throw vx::file_error(
        WIFEXITED(status) && WEXITSTATUS(status) == loader_failure
            ? vx::text("a library is missing; run ", program().string(), " to see which")
            : "it is damaged or cut short, and GDCM gave up on it");
  }
  // A decoder that has met a damaged file may be damaged itself, and is not used again.
  if (!reply->error.empty()) {
    throw vx::file_error(reply->error);
  }
  idle.add(std::move(decoder));
  return std::move(*reply);
}

}  // namespace dicom
