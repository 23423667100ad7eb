/* The whole Voxloom plugin ABI, in C99. docs/abi.md gives the rules that all of it follows. */
#ifndef VOXLOOM_ABI_H
#define VOXLOOM_ABI_H

#include <voxloom/abi/addresses.h>
#include <voxloom/abi/backend.h>
#include <voxloom/abi/base.h>
#include <voxloom/abi/call.h>
#include <voxloom/abi/device.h>
#include <voxloom/abi/evaluator.h>
#include <voxloom/abi/format.h>
#include <voxloom/abi/host.h>
#include <voxloom/abi/image.h>
#include <voxloom/abi/kernel.h>
#include <voxloom/abi/operation.h>
#include <voxloom/abi/parameter.h>
#include <voxloom/abi/plugin.h>
#include <voxloom/abi/program.h>
#include <voxloom/abi/shared_format.h>
#include <voxloom/abi/table.h>
#include <voxloom/abi/threading.h>

#endif
