// The members of the core structures of features.
#include "properties.hpp"

namespace vulkan {
namespace {

// clang-format off
void report(const VkPhysicalDeviceFeatures& from, const Section& section) {
  VULKAN_TRUTH(robustBufferAccess) VULKAN_TRUTH(fullDrawIndexUint32) VULKAN_TRUTH(imageCubeArray)
  VULKAN_TRUTH(independentBlend) VULKAN_TRUTH(geometryShader) VULKAN_TRUTH(tessellationShader)
  VULKAN_TRUTH(sampleRateShading) VULKAN_TRUTH(dualSrcBlend) VULKAN_TRUTH(logicOp)
  VULKAN_TRUTH(multiDrawIndirect) VULKAN_TRUTH(drawIndirectFirstInstance) VULKAN_TRUTH(depthClamp)
  VULKAN_TRUTH(depthBiasClamp) VULKAN_TRUTH(fillModeNonSolid) VULKAN_TRUTH(depthBounds)
  VULKAN_TRUTH(wideLines) VULKAN_TRUTH(largePoints) VULKAN_TRUTH(alphaToOne)
  VULKAN_TRUTH(multiViewport) VULKAN_TRUTH(samplerAnisotropy) VULKAN_TRUTH(textureCompressionETC2)
  VULKAN_TRUTH(textureCompressionASTC_LDR) VULKAN_TRUTH(textureCompressionBC)
  VULKAN_TRUTH(occlusionQueryPrecise) VULKAN_TRUTH(pipelineStatisticsQuery)
  VULKAN_TRUTH(vertexPipelineStoresAndAtomics) VULKAN_TRUTH(fragmentStoresAndAtomics)
  VULKAN_TRUTH(shaderTessellationAndGeometryPointSize) VULKAN_TRUTH(shaderImageGatherExtended)
  VULKAN_TRUTH(shaderStorageImageExtendedFormats) VULKAN_TRUTH(shaderStorageImageMultisample)
  VULKAN_TRUTH(shaderStorageImageReadWithoutFormat)
  VULKAN_TRUTH(shaderStorageImageWriteWithoutFormat)
  VULKAN_TRUTH(shaderUniformBufferArrayDynamicIndexing)
  VULKAN_TRUTH(shaderSampledImageArrayDynamicIndexing)
  VULKAN_TRUTH(shaderStorageBufferArrayDynamicIndexing)
  VULKAN_TRUTH(shaderStorageImageArrayDynamicIndexing) VULKAN_TRUTH(shaderClipDistance)
  VULKAN_TRUTH(shaderCullDistance) VULKAN_TRUTH(shaderFloat64) VULKAN_TRUTH(shaderInt64)
  VULKAN_TRUTH(shaderInt16) VULKAN_TRUTH(shaderResourceResidency) VULKAN_TRUTH(shaderResourceMinLod)
  VULKAN_TRUTH(sparseBinding) VULKAN_TRUTH(sparseResidencyBuffer)
  VULKAN_TRUTH(sparseResidencyImage2D) VULKAN_TRUTH(sparseResidencyImage3D)
  VULKAN_TRUTH(sparseResidency2Samples) VULKAN_TRUTH(sparseResidency4Samples)
  VULKAN_TRUTH(sparseResidency8Samples) VULKAN_TRUTH(sparseResidency16Samples)
  VULKAN_TRUTH(sparseResidencyAliased) VULKAN_TRUTH(variableMultisampleRate)
  VULKAN_TRUTH(inheritedQueries)
}

void report(const VkPhysicalDeviceVulkan11Features& from, const Section& section) {
  VULKAN_TRUTH(storageBuffer16BitAccess) VULKAN_TRUTH(uniformAndStorageBuffer16BitAccess)
  VULKAN_TRUTH(storagePushConstant16) VULKAN_TRUTH(storageInputOutput16) VULKAN_TRUTH(multiview)
  VULKAN_TRUTH(multiviewGeometryShader) VULKAN_TRUTH(multiviewTessellationShader)
  VULKAN_TRUTH(variablePointersStorageBuffer) VULKAN_TRUTH(variablePointers)
  VULKAN_TRUTH(protectedMemory) VULKAN_TRUTH(samplerYcbcrConversion)
  VULKAN_TRUTH(shaderDrawParameters)
}

void report(const VkPhysicalDeviceVulkan12Features& from, const Section& section) {
  VULKAN_TRUTH(samplerMirrorClampToEdge) VULKAN_TRUTH(drawIndirectCount)
  VULKAN_TRUTH(storageBuffer8BitAccess) VULKAN_TRUTH(uniformAndStorageBuffer8BitAccess)
  VULKAN_TRUTH(storagePushConstant8) VULKAN_TRUTH(shaderBufferInt64Atomics)
  VULKAN_TRUTH(shaderSharedInt64Atomics) VULKAN_TRUTH(shaderFloat16) VULKAN_TRUTH(shaderInt8)
  VULKAN_TRUTH(descriptorIndexing) VULKAN_TRUTH(shaderInputAttachmentArrayDynamicIndexing)
  VULKAN_TRUTH(shaderUniformTexelBufferArrayDynamicIndexing)
  VULKAN_TRUTH(shaderStorageTexelBufferArrayDynamicIndexing)
  VULKAN_TRUTH(shaderUniformBufferArrayNonUniformIndexing)
  VULKAN_TRUTH(shaderSampledImageArrayNonUniformIndexing)
  VULKAN_TRUTH(shaderStorageBufferArrayNonUniformIndexing)
  VULKAN_TRUTH(shaderStorageImageArrayNonUniformIndexing)
  VULKAN_TRUTH(shaderInputAttachmentArrayNonUniformIndexing)
  VULKAN_TRUTH(shaderUniformTexelBufferArrayNonUniformIndexing)
  VULKAN_TRUTH(shaderStorageTexelBufferArrayNonUniformIndexing)
  VULKAN_TRUTH(descriptorBindingUniformBufferUpdateAfterBind)
  VULKAN_TRUTH(descriptorBindingSampledImageUpdateAfterBind)
  VULKAN_TRUTH(descriptorBindingStorageImageUpdateAfterBind)
  VULKAN_TRUTH(descriptorBindingStorageBufferUpdateAfterBind)
  VULKAN_TRUTH(descriptorBindingUniformTexelBufferUpdateAfterBind)
  VULKAN_TRUTH(descriptorBindingStorageTexelBufferUpdateAfterBind)
  VULKAN_TRUTH(descriptorBindingUpdateUnusedWhilePending)
  VULKAN_TRUTH(descriptorBindingPartiallyBound)
  VULKAN_TRUTH(descriptorBindingVariableDescriptorCount) VULKAN_TRUTH(runtimeDescriptorArray)
  VULKAN_TRUTH(samplerFilterMinmax) VULKAN_TRUTH(scalarBlockLayout)
  VULKAN_TRUTH(imagelessFramebuffer) VULKAN_TRUTH(uniformBufferStandardLayout)
  VULKAN_TRUTH(shaderSubgroupExtendedTypes) VULKAN_TRUTH(separateDepthStencilLayouts)
  VULKAN_TRUTH(hostQueryReset) VULKAN_TRUTH(timelineSemaphore) VULKAN_TRUTH(bufferDeviceAddress)
  VULKAN_TRUTH(bufferDeviceAddressCaptureReplay) VULKAN_TRUTH(bufferDeviceAddressMultiDevice)
  VULKAN_TRUTH(vulkanMemoryModel) VULKAN_TRUTH(vulkanMemoryModelDeviceScope)
  VULKAN_TRUTH(vulkanMemoryModelAvailabilityVisibilityChains)
  VULKAN_TRUTH(shaderOutputViewportIndex) VULKAN_TRUTH(shaderOutputLayer)
  VULKAN_TRUTH(subgroupBroadcastDynamicId)
}

void report(const VkPhysicalDeviceVulkan13Features& from, const Section& section) {
  VULKAN_TRUTH(robustImageAccess) VULKAN_TRUTH(inlineUniformBlock)
  VULKAN_TRUTH(descriptorBindingInlineUniformBlockUpdateAfterBind)
  VULKAN_TRUTH(pipelineCreationCacheControl) VULKAN_TRUTH(privateData)
  VULKAN_TRUTH(shaderDemoteToHelperInvocation) VULKAN_TRUTH(shaderTerminateInvocation)
  VULKAN_TRUTH(subgroupSizeControl) VULKAN_TRUTH(computeFullSubgroups)
  VULKAN_TRUTH(synchronization2) VULKAN_TRUTH(textureCompressionASTC_HDR)
  VULKAN_TRUTH(shaderZeroInitializeWorkgroupMemory) VULKAN_TRUTH(dynamicRendering)
  VULKAN_TRUTH(shaderIntegerDotProduct) VULKAN_TRUTH(maintenance4)
}
// clang-format on

}  // namespace

void report_features(const Adapter& adapter, const Section& section) {
  report(adapter.features, section);
  report(adapter.features_11, section);
  report(adapter.features_12, section);
  if (adapter.has_version_13()) {
    report(adapter.features_13, section);
  }
}

}  // namespace vulkan
