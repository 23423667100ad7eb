#include "diagnostics/errors.hpp"

#include <filesystem>
#include <new>

namespace voxloom::host {

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {Kind::out_of_memory, "out of host memory"};
  } catch (const std::filesystem::filesystem_error& error) {
    return {Kind::file, fmt::format("{}: {}", error.path1().string(), error.code().message())};
  } catch (const std::exception& error) {
    return {Kind::internal, error.what()};
  } catch (...) {
    return {Kind::internal, "unknown exception"};
  }
}

}  // namespace voxloom::host
