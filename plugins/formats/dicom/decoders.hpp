// GDCM aborts, crashes or prints on some damaged files, so it runs in processes of its own.
#pragma once

#include "messages.hpp"

namespace dicom {

/// Any thread may call it. It throws the reply's error, and another if the decoder dies.
Reply ask_decoder(Request request);

}  // namespace dicom
