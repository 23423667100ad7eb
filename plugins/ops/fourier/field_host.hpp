// The native twins of embed.kernel and extract.kernel, which work a row at a time.
#pragma once

#include "field.hpp"

namespace fourier {

/// Says whether EMBED_FINITE met a value that is not.
bool embed_on_host(const vx::Call& call, const Source& source, const Shape& shape, int mode,
                   const Reals& target);
void extract_on_host(const vx::Call& call, const Reals& reals, const Shape& shape,
                     const Extraction& how);

}  // namespace fourier
