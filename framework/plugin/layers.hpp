// Finds the threading layer that a context's options ask for.
#pragma once

#include <voxloom/context.hpp>

#include "plugin/registry.hpp"

namespace voxloom::host {

/// Puts the context's loops on that layer, or throws an error that lists the choices.
void choose_layer(const Options& options, Registry& registry, Services& services);

/// The built-in layer, then those whose plugins load.
Names available_layers(Registry& registry);

}  // namespace voxloom::host
