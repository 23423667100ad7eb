// Matches a launch's bindings with its kernel's declarations.
#include <voxloom/sdk/parallel.hpp>

#include "execute/kernel_writer.hpp"
#include "execute/workspace.hpp"

namespace voxloom::host {
namespace {

class Launch {
 public:
  Launch(const vx_launch& launch, Workspace& workspace)
      : launch_(launch), kernel_(vx::widened(launch.kernel)), workspace_(workspace) {
    const auto declarations = vx::entries(kernel_.declarations);
    declarations_.reserve(declarations.size());
    bindings_.reserve(declarations.size());
    for (const vx_declaration* declaration : declarations) {
      bindings_.push_back({declarations_.emplace_back(vx::widened(declaration)).name});
    }
    for (const vx_binding* foreign : vx::entries(launch.bindings)) {
      const vx_binding binding = vx::widened(foreign);
      const std::string_view name = binding.name != nullptr ? binding.name : "";
      const auto found = std::ranges::find(bindings_, name, &Named::name);
      if (found == bindings_.end()) {
        misuse(name, "is not declared");
      }
      found->value = binding;
    }
  }

  void on_device() {
    KernelWriter writer(kernel_.name);
    for (const vx_declaration& declaration : declarations_) {
      declare(declaration, writer);
    }
    writer.launch(kernel_.text, launch_.group_size, launch_.groups, workspace_.lane());
  }

  void as_host_code() {
    if (kernel_.native == nullptr) {
      fail(Kind::plugin, "the kernel {} was not compiled as host code", kernel_.name);
    }
    std::vector<vx_native_value> values;
    values.reserve(declarations_.size());
    for (const vx_declaration& declaration : declarations_) {
      values.push_back(native_value(declaration));
    }
    std::array<int64_t, 3> threads{};
    for (size_t axis = 0; axis < 3; ++axis) {
      threads[axis] = int64_t{launch_.groups[axis]} * launch_.group_size[axis];
    }
    // Tasks are whole rows where there are enough of them, for the sake of the caches.
    const vx_host* host = workspace_.lane().device().services().abi();
    const int64_t wanted = 16 * vx::thread_count(host);
    const int64_t height = std::clamp<int64_t>(threads[1] * threads[2] / wanted, 1, 16);
    const int64_t bands = vx::divide_up(threads[1], height);
    const int64_t width = vx::divide_up(threads[0], vx::divide_up(wanted, bands * threads[2]));
    const int64_t parts = vx::divide_up(threads[0], width);
    vx::parallel_for(host, parts * bands * threads[2], [&](int64_t task, int) {
      if (workspace_.stop_requested()) {
        fail(Kind::cancelled, "cancelled");
      }
      const std::array start = {task % parts * width, task / parts % bands * height,
                                task / parts / bands};
      const std::array<int64_t, 3> size = {width, height, 1};
      std::array<int32_t, 3> first{};
      std::array<int32_t, 3> last{};
      for (size_t axis = 0; axis < 3; ++axis) {
        first[axis] = vx::cast<int32_t>(start[axis]);
        last[axis] = vx::cast<int32_t>(std::min(start[axis] + size[axis], threads[axis]));
      }
      kernel_.native(values.data(), first.data(), last.data());
    });
  }

 private:
  struct Named {
    std::string_view name;
    std::optional<vx_binding> value{};
  };

  [[noreturn]] void misuse(std::string_view name, std::string_view complaint) const {
    fail(Kind::plugin, "in its launch of the kernel {}, '{}' {}", kernel_.name, name, complaint);
  }

  [[nodiscard]] const vx_binding& binding(std::string_view name,
                                          std::initializer_list<uint32_t> kinds) const {
    const auto found = std::ranges::find(bindings_, name, &Named::name);
    if (found == bindings_.end() || !found->value) {
      misuse(name, "has no value");
    }
    const vx_binding& value = *found->value;
    if (std::ranges::count(kinds, value.kind) == 0) {
      misuse(name, "has the wrong kind of value");
    }
    return value;
  }

  [[nodiscard]] vx_type type_named(std::string_view name) const {
    vx_type type = vx::type_named(name);
    type = type != VX_NO_TYPE ? type : binding(name, {VX_BIND_TYPE}).index;
    if (!vx::is_type(type)) {
      misuse(name, "is no pixel type");
    }
    return type;
  }

  [[nodiscard]] vx_scalar number(std::string_view name, vx_type type) const {
    return vx::converted(binding(name, {VX_BIND_NUMBER}).number, type);
  }

  [[nodiscard]] View scratch(const vx_declaration& declaration) const {
    const uint32_t handle = binding(declaration.name, {VX_BIND_SCRATCH}).index;
    const bool only_reads =
        declaration.kind == VX_DECLARE_CONST_BUFFER || declaration.kind == VX_DECLARE_INPUT;
    return {only_reads ? workspace_.scratch(handle) : workspace_.scratch_to_write(handle), 0,
            type_named(declaration.type)};
  }

  /// The step's input or output that an image is bound to, unless that is scratch memory.
  [[nodiscard]] std::optional<uint32_t> port(const vx_declaration& image) const {
    const uint32_t kind = image.kind == VX_DECLARE_INPUT ? VX_BIND_INPUT : VX_BIND_OUTPUT;
    const vx_binding& bound = binding(image.name, {kind, VX_BIND_SCRATCH});
    return bound.kind == kind ? std::optional(bound.index) : std::nullopt;
  }

  void declare_image(const vx_declaration& image, KernelWriter& writer) const {
    const vx_type type = type_named(image.type);
    const auto index = port(image);
    if (image.kind == VX_DECLARE_INPUT) {
      writer.add_input(image.name,
                       index ? giving(workspace_.load(*index), type) : reading(scratch(image)));
    } else if (index) {
      const BoundProgram store = taking(workspace_.store(*index), type);
      writer.add_output(image.name, type, store, workspace_.target(*index));
    } else {
      writer.add_output(image.name, type, storing(type, {}), scratch(image));
    }
  }

  void declare(const vx_declaration& declaration, KernelWriter& writer) const {
    const char* name = declaration.name;
    switch (declaration.kind) {
      case VX_DECLARE_TYPE: writer.add_type(name, type_named(name)); return;
      case VX_DECLARE_CONSTANT:
        writer.add_constant(name, vx::value_of<int32_t>(number(name, VX_INT32)));
        return;
      case VX_DECLARE_SCALAR:
        writer.add_scalar(name, number(name, type_named(declaration.type)));
        return;
      case VX_DECLARE_INPUT:
      case VX_DECLARE_OUTPUT: declare_image(declaration, writer); return;
      case VX_DECLARE_CONST_BUFFER:
        writer.add_buffer(name, VX_SLOT_CONST_BUFFER, scratch(declaration));
        return;
      case VX_DECLARE_BUFFER: writer.add_buffer(name, VX_SLOT_BUFFER, scratch(declaration)); return;
      case VX_DECLARE_SHARED: {
        const auto digits = parse_number(declaration.length);
        const vx_scalar length = digits ? *digits : number(declaration.length, VX_UINT32);
        writer.add_shared(name, type_named(declaration.type), vx::value_of<uint32_t>(length));
        return;
      }
      default: misuse(name, "is of a kind that this Voxloom does not know");
    }
  }

  vx_native_value native_value(const vx_declaration& declaration) {
    vx_native_value value{};
    const bool is_output = declaration.kind == VX_DECLARE_OUTPUT;
    if (declaration.kind == VX_DECLARE_TYPE) {
      value.scalar.type = type_named(declaration.name);
    } else if (declaration.kind == VX_DECLARE_CONSTANT || declaration.kind == VX_DECLARE_SCALAR) {
      value.scalar = binding(declaration.name, {VX_BIND_NUMBER}).number;
    } else if ((declaration.kind == VX_DECLARE_INPUT || is_output) && port(declaration)) {
      value.data =
          workspace_.rows(is_output, *port(declaration), type_named(declaration.type)).whole();
    } else {
      value.data = scratch(declaration).data();
    }
    return value;
  }

  const vx_launch& launch_;
  vx_kernel kernel_;
  Workspace& workspace_;
  std::vector<vx_declaration> declarations_;
  std::vector<Named> bindings_;
};

}  // namespace

void launch_kernel(const vx_launch& launch, Workspace& workspace) {
  if (launch.kernel == nullptr || std::ranges::count(launch.group_size, 0U) > 0) {
    fail(Kind::plugin, "it launched without a kernel or a group size");
  }
  if (std::ranges::count(launch.groups, 0U) > 0) {
    return;
  }
  Launch matched(launch, workspace);
  if (workspace.lane().device().native()) {
    matched.as_host_code();
  } else {
    matched.on_device();
  }
}

}  // namespace voxloom::host
