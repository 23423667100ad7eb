#include "compiler.hpp"

#include <algorithm>
#include <span>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GLSL.std.450.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/SPIRV/spirv.hpp>

namespace vulkan {
namespace {

using Instruction = std::span<const uint32_t>;

constexpr size_t header_words = 5;

spv::Op opcode(Instruction instruction) {
  return static_cast<spv::Op>(instruction[0] & spv::OpCodeMask);
}

std::vector<Instruction> instructions_of(const Spirv& module) {
  std::vector<Instruction> instructions;
  for (size_t first = header_words; first < module.size(); first += instructions.back().size()) {
    instructions.emplace_back(&module[first], module[first] >> spv::WordCountShift);
  }
  return instructions;
}

void append(Spirv& words, spv::Op operation, std::initializer_list<uint32_t> operands) {
  words.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | operation);
  words.insert(words.end(), operands);
}

bool is_float_arithmetic(Instruction instruction) {
  switch (opcode(instruction)) {
    case spv::OpFAdd:
    case spv::OpFSub:
    case spv::OpFMul:
    case spv::OpFDiv:
    case spv::OpFNegate: return true;
    case spv::OpExtInst: return instruction[4] == GLSLstd450Fma;
    default: return false;
  }
}

bool keeps_special_values(const Adapter& adapter, uint32_t width) {
  return width == 32 ? adapter.properties_12.shaderSignedZeroInfNanPreserveFloat32
                     : adapter.properties_12.shaderSignedZeroInfNanPreserveFloat64;
}

bool keeps_denormals(const Adapter& adapter, uint32_t width) {
  const VkPhysicalDeviceVulkan12Properties& controls = adapter.properties_12;
  if (controls.denormBehaviorIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE) {
    return controls.shaderDenormPreserveFloat32 && controls.shaderDenormPreserveFloat64;
  }
  return width == 32 ? controls.shaderDenormPreserveFloat32 : controls.shaderDenormPreserveFloat64;
}

/// What with_exact_floats() adds to three sections of a module.
struct Additions {
  Additions(const Adapter& adapter, const std::vector<Instruction>& instructions) {
    const uint32_t entry = (*std::ranges::find(instructions, spv::OpEntryPoint, opcode))[2];
    const auto ask = [&](spv::Capability capability, spv::ExecutionMode mode, uint32_t width) {
      append(capabilities, spv::OpCapability, {capability});
      append(modes, spv::OpExecutionMode, {entry, mode, width});
    };
    for (const Instruction instruction : instructions) {
      if (is_float_arithmetic(instruction)) {
        append(decorations, spv::OpDecorate, {instruction[2], spv::DecorationNoContraction});
      } else if (opcode(instruction) == spv::OpTypeFloat) {
        const uint32_t width = instruction[2];
        if (keeps_special_values(adapter, width)) {
          ask(spv::CapabilitySignedZeroInfNanPreserve, spv::ExecutionModeSignedZeroInfNanPreserve,
              width);
        }
        if (keeps_denormals(adapter, width)) {
          ask(spv::CapabilityDenormPreserve, spv::ExecutionModeDenormPreserve, width);
        }
      }
    }
  }

  Spirv capabilities;
  Spirv modes;
  Spirv decorations;
};

TBuiltInResource resources_of(const Adapter& adapter) {
  TBuiltInResource resources = *GetDefaultResources();
  const uint32_t* size = adapter.limits().maxComputeWorkGroupSize;
  resources.maxComputeWorkGroupSizeX = static_cast<int>(size[0]);
  resources.maxComputeWorkGroupSizeY = static_cast<int>(size[1]);
  resources.maxComputeWorkGroupSizeZ = static_cast<int>(size[2]);
  return resources;
}

}  // namespace

std::string compiler_name() {
  const glslang::Version version = glslang::GetVersion();
  return vx::text("glslang ", version.major, ".", version.minor, ".", version.patch);
}

Spirv compile_glsl(const Adapter& adapter, const std::string& kernel, const std::string& text) {
  // Never finalised: its tables take long to build, and serve every context.
  [[maybe_unused]] static const bool started = glslang::InitializeProcess();
  const auto failure = [&](std::string log) {
    log.erase(log.find_last_not_of(" \n") + 1);
    return vx::Error(VX_ERROR_DEVICE, vx::text("the kernel ", kernel, " does not compile for ",
                                               adapter.info.name, ":\n", log));
  };
  constexpr auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  const TBuiltInResource resources = resources_of(adapter);
  const char* characters = text.c_str();
  glslang::TShader shader(EShLangCompute);
  shader.setStrings(&characters, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  if (!shader.parse(&resources, 460, false, rules)) {
    throw failure(shader.getInfoLog());
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(rules)) {
    throw failure(program.getInfoLog());
  }
  Spirv module;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), module);
  return module;
}

Spirv with_exact_floats(const Adapter& adapter, const Spirv& module) {
  const std::vector<Instruction> instructions = instructions_of(module);
  Additions additions(adapter, instructions);
  Spirv result(module.begin(), module.begin() + header_words);
  for (const Instruction instruction : instructions) {
    // Each list goes before the first instruction of its kind. Every module has all three kinds.
    Spirv* list = opcode(instruction) == spv::OpCapability      ? &additions.capabilities
                  : opcode(instruction) == spv::OpExecutionMode ? &additions.modes
                  : opcode(instruction) == spv::OpDecorate      ? &additions.decorations
                                                                : nullptr;
    if (list != nullptr) {
      result.insert(result.end(), list->begin(), list->end());
      list->clear();
    }
    result.insert(result.end(), instruction.begin(), instruction.end());
  }
  return result;
}

}  // namespace vulkan
