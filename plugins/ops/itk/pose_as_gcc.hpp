// ITK 5.2's headers accept only the compiler that built them, so Clang poses as GCC for that check.
#pragma once

#if defined(__clang__) && __has_include(<compilers/ITK_COMPILER_INFO_GNU_CXX.h>)
#pragma push_macro("__clang__")
#pragma push_macro("__GNUC__")
#undef __clang__
#undef __GNUC__
#define __GNUC__ 12
#include <itk_compiler_detection.h>
#pragma pop_macro("__GNUC__")
#pragma pop_macro("__clang__")
#endif
