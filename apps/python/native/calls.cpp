#include "calls.hpp"

#include <mutex>

#include <pthread.h>

#include "gil.hpp"
#include "interrupt.hpp"

namespace python {
namespace {

std::mutex warnings_mutex;
/// Never destroyed, since a daemon thread may warn during exit.
auto* const warnings = new std::vector<std::string>();

[[maybe_unused]] const int registered =
    pthread_atfork([] { warnings_mutex.lock(); }, [] { warnings_mutex.unlock(); },
                   [] { warnings_mutex.unlock(); });

void deliver_warnings() {
  std::unique_lock lock(warnings_mutex);
  const std::vector<std::string> messages = std::exchange(*warnings, {});
  lock.unlock();
  for (const std::string& message : messages) {
    nb::module_::import_("voxloom._errors").attr("warn")(readable(message));
  }
}

}  // namespace

void hold_warning(voxloom::LogLevel level, const std::string& message) {
  if (level == voxloom::LogLevel::warning) {
    const std::lock_guard lock(warnings_mutex);
    warnings->push_back(message);
  } else if (const char* wanted = std::getenv("VOXLOOM_LOG");
             wanted != nullptr && std::string_view(wanted) == "debug") {
    std::fprintf(stderr, "voxloom: debug: %s\n", message.c_str());
  }
}

void run_without_gil(const std::function<void()>& body) {
  std::exception_ptr failure;
  PyThreadState* state = PyEval_SaveThread();
  try {
    body();
  } catch (...) {
    failure = std::current_exception();
  }
  call_or_sleep(PyEval_RestoreThread, state);
  deliver_warnings();
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void run_interruptibly(const std::function<void(const std::stop_token&)>& body) {
  for (bool again = true; again;) {
    again = false;
    const Interrupt interrupt;
    try {
      if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
      }
      run_without_gil([&] { body(interrupt.token()); });
    } catch (const voxloom::Error& error) {
      again = error.kind() == voxloom::Error::Kind::cancelled && interrupt.token().stop_requested();
      if (!again) {
        throw;
      }
    }
    if (PyErr_CheckSignals() != 0) {
      throw nb::python_error();
    }
  }
}

void bind_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const voxloom::Error& error) {
      const nb::object exception =
          nb::module_::import_("voxloom._errors")
              .attr("exception_for")(static_cast<int>(error.kind()), readable(error.what()));
      PyErr_SetObject(exception.type().ptr(), exception.ptr());
    }
  });
}

}  // namespace python
