// The members of the core structures of limits and properties.
#include "properties.hpp"

namespace vulkan {
namespace {

// clang-format off
void report(const VkPhysicalDeviceLimits& from, const Section& section) {
  VULKAN_VALUE(maxImageDimension1D) VULKAN_VALUE(maxImageDimension2D)
  VULKAN_VALUE(maxImageDimension3D) VULKAN_VALUE(maxImageDimensionCube)
  VULKAN_VALUE(maxImageArrayLayers) VULKAN_VALUE(maxTexelBufferElements)
  VULKAN_VALUE(maxUniformBufferRange) VULKAN_VALUE(maxStorageBufferRange)
  VULKAN_VALUE(maxPushConstantsSize) VULKAN_VALUE(maxMemoryAllocationCount)
  VULKAN_VALUE(maxSamplerAllocationCount) VULKAN_VALUE(bufferImageGranularity)
  VULKAN_VALUE(sparseAddressSpaceSize) VULKAN_VALUE(maxBoundDescriptorSets)
  VULKAN_VALUE(maxPerStageDescriptorSamplers) VULKAN_VALUE(maxPerStageDescriptorUniformBuffers)
  VULKAN_VALUE(maxPerStageDescriptorStorageBuffers) VULKAN_VALUE(maxPerStageDescriptorSampledImages)
  VULKAN_VALUE(maxPerStageDescriptorStorageImages)
  VULKAN_VALUE(maxPerStageDescriptorInputAttachments) VULKAN_VALUE(maxPerStageResources)
  VULKAN_VALUE(maxDescriptorSetSamplers) VULKAN_VALUE(maxDescriptorSetUniformBuffers)
  VULKAN_VALUE(maxDescriptorSetUniformBuffersDynamic) VULKAN_VALUE(maxDescriptorSetStorageBuffers)
  VULKAN_VALUE(maxDescriptorSetStorageBuffersDynamic) VULKAN_VALUE(maxDescriptorSetSampledImages)
  VULKAN_VALUE(maxDescriptorSetStorageImages) VULKAN_VALUE(maxDescriptorSetInputAttachments)
  VULKAN_VALUE(maxVertexInputAttributes) VULKAN_VALUE(maxVertexInputBindings)
  VULKAN_VALUE(maxVertexInputAttributeOffset) VULKAN_VALUE(maxVertexInputBindingStride)
  VULKAN_VALUE(maxVertexOutputComponents) VULKAN_VALUE(maxTessellationGenerationLevel)
  VULKAN_VALUE(maxTessellationPatchSize)
  VULKAN_VALUE(maxTessellationControlPerVertexInputComponents)
  VULKAN_VALUE(maxTessellationControlPerVertexOutputComponents)
  VULKAN_VALUE(maxTessellationControlPerPatchOutputComponents)
  VULKAN_VALUE(maxTessellationControlTotalOutputComponents)
  VULKAN_VALUE(maxTessellationEvaluationInputComponents)
  VULKAN_VALUE(maxTessellationEvaluationOutputComponents) VULKAN_VALUE(maxGeometryShaderInvocations)
  VULKAN_VALUE(maxGeometryInputComponents) VULKAN_VALUE(maxGeometryOutputComponents)
  VULKAN_VALUE(maxGeometryOutputVertices) VULKAN_VALUE(maxGeometryTotalOutputComponents)
  VULKAN_VALUE(maxFragmentInputComponents) VULKAN_VALUE(maxFragmentOutputAttachments)
  VULKAN_VALUE(maxFragmentDualSrcAttachments) VULKAN_VALUE(maxFragmentCombinedOutputResources)
  VULKAN_VALUE(maxComputeSharedMemorySize) VULKAN_VALUE(maxComputeWorkGroupCount)
  VULKAN_VALUE(maxComputeWorkGroupInvocations) VULKAN_VALUE(maxComputeWorkGroupSize)
  VULKAN_VALUE(subPixelPrecisionBits) VULKAN_VALUE(subTexelPrecisionBits)
  VULKAN_VALUE(mipmapPrecisionBits) VULKAN_VALUE(maxDrawIndexedIndexValue)
  VULKAN_VALUE(maxDrawIndirectCount) VULKAN_VALUE(maxSamplerLodBias)
  VULKAN_VALUE(maxSamplerAnisotropy) VULKAN_VALUE(maxViewports) VULKAN_VALUE(maxViewportDimensions)
  VULKAN_VALUE(viewportBoundsRange) VULKAN_VALUE(viewportSubPixelBits)
  VULKAN_VALUE(minMemoryMapAlignment) VULKAN_VALUE(minTexelBufferOffsetAlignment)
  VULKAN_VALUE(minUniformBufferOffsetAlignment) VULKAN_VALUE(minStorageBufferOffsetAlignment)
  VULKAN_VALUE(minTexelOffset) VULKAN_VALUE(maxTexelOffset) VULKAN_VALUE(minTexelGatherOffset)
  VULKAN_VALUE(maxTexelGatherOffset) VULKAN_VALUE(minInterpolationOffset)
  VULKAN_VALUE(maxInterpolationOffset) VULKAN_VALUE(subPixelInterpolationOffsetBits)
  VULKAN_VALUE(maxFramebufferWidth) VULKAN_VALUE(maxFramebufferHeight)
  VULKAN_VALUE(maxFramebufferLayers) VULKAN_VALUE(framebufferColorSampleCounts)
  VULKAN_VALUE(framebufferDepthSampleCounts) VULKAN_VALUE(framebufferStencilSampleCounts)
  VULKAN_VALUE(framebufferNoAttachmentsSampleCounts) VULKAN_VALUE(maxColorAttachments)
  VULKAN_VALUE(sampledImageColorSampleCounts) VULKAN_VALUE(sampledImageIntegerSampleCounts)
  VULKAN_VALUE(sampledImageDepthSampleCounts) VULKAN_VALUE(sampledImageStencilSampleCounts)
  VULKAN_VALUE(storageImageSampleCounts) VULKAN_VALUE(maxSampleMaskWords)
  VULKAN_TRUTH(timestampComputeAndGraphics) VULKAN_VALUE(timestampPeriod)
  VULKAN_VALUE(maxClipDistances) VULKAN_VALUE(maxCullDistances)
  VULKAN_VALUE(maxCombinedClipAndCullDistances) VULKAN_VALUE(discreteQueuePriorities)
  VULKAN_VALUE(pointSizeRange) VULKAN_VALUE(lineWidthRange) VULKAN_VALUE(pointSizeGranularity)
  VULKAN_VALUE(lineWidthGranularity) VULKAN_TRUTH(strictLines) VULKAN_TRUTH(standardSampleLocations)
  VULKAN_VALUE(optimalBufferCopyOffsetAlignment) VULKAN_VALUE(optimalBufferCopyRowPitchAlignment)
  VULKAN_VALUE(nonCoherentAtomSize)
}

void report(const VkPhysicalDeviceSparseProperties& from, const Section& section) {
  VULKAN_TRUTH(residencyStandard2DBlockShape) VULKAN_TRUTH(residencyStandard2DMultisampleBlockShape)
  VULKAN_TRUTH(residencyStandard3DBlockShape) VULKAN_TRUTH(residencyAlignedMipSize)
  VULKAN_TRUTH(residencyNonResidentStrict)
}

void report(const VkPhysicalDeviceVulkan11Properties& from, const Section& section) {
  VULKAN_VALUE(subgroupSize) VULKAN_VALUE(subgroupSupportedStages)
  VULKAN_VALUE(subgroupSupportedOperations) VULKAN_TRUTH(subgroupQuadOperationsInAllStages)
  VULKAN_VALUE(pointClippingBehavior) VULKAN_VALUE(maxMultiviewViewCount)
  VULKAN_VALUE(maxMultiviewInstanceIndex) VULKAN_TRUTH(protectedNoFault)
  VULKAN_VALUE(maxPerSetDescriptors) VULKAN_VALUE(maxMemoryAllocationSize)
}

void report(const VkPhysicalDeviceVulkan12Properties& from, const Section& section) {
  VULKAN_VALUE(denormBehaviorIndependence) VULKAN_VALUE(roundingModeIndependence)
  VULKAN_TRUTH(shaderSignedZeroInfNanPreserveFloat16)
  VULKAN_TRUTH(shaderSignedZeroInfNanPreserveFloat32)
  VULKAN_TRUTH(shaderSignedZeroInfNanPreserveFloat64) VULKAN_TRUTH(shaderDenormPreserveFloat16)
  VULKAN_TRUTH(shaderDenormPreserveFloat32) VULKAN_TRUTH(shaderDenormPreserveFloat64)
  VULKAN_TRUTH(shaderDenormFlushToZeroFloat16) VULKAN_TRUTH(shaderDenormFlushToZeroFloat32)
  VULKAN_TRUTH(shaderDenormFlushToZeroFloat64) VULKAN_TRUTH(shaderRoundingModeRTEFloat16)
  VULKAN_TRUTH(shaderRoundingModeRTEFloat32) VULKAN_TRUTH(shaderRoundingModeRTEFloat64)
  VULKAN_TRUTH(shaderRoundingModeRTZFloat16) VULKAN_TRUTH(shaderRoundingModeRTZFloat32)
  VULKAN_TRUTH(shaderRoundingModeRTZFloat64) VULKAN_VALUE(maxUpdateAfterBindDescriptorsInAllPools)
  VULKAN_TRUTH(shaderUniformBufferArrayNonUniformIndexingNative)
  VULKAN_TRUTH(shaderSampledImageArrayNonUniformIndexingNative)
  VULKAN_TRUTH(shaderStorageBufferArrayNonUniformIndexingNative)
  VULKAN_TRUTH(shaderStorageImageArrayNonUniformIndexingNative)
  VULKAN_TRUTH(shaderInputAttachmentArrayNonUniformIndexingNative)
  VULKAN_TRUTH(robustBufferAccessUpdateAfterBind) VULKAN_TRUTH(quadDivergentImplicitLod)
  VULKAN_VALUE(maxPerStageDescriptorUpdateAfterBindSamplers)
  VULKAN_VALUE(maxPerStageDescriptorUpdateAfterBindUniformBuffers)
  VULKAN_VALUE(maxPerStageDescriptorUpdateAfterBindStorageBuffers)
  VULKAN_VALUE(maxPerStageDescriptorUpdateAfterBindSampledImages)
  VULKAN_VALUE(maxPerStageDescriptorUpdateAfterBindStorageImages)
  VULKAN_VALUE(maxPerStageDescriptorUpdateAfterBindInputAttachments)
  VULKAN_VALUE(maxPerStageUpdateAfterBindResources)
  VULKAN_VALUE(maxDescriptorSetUpdateAfterBindSamplers)
  VULKAN_VALUE(maxDescriptorSetUpdateAfterBindUniformBuffers)
  VULKAN_VALUE(maxDescriptorSetUpdateAfterBindUniformBuffersDynamic)
  VULKAN_VALUE(maxDescriptorSetUpdateAfterBindStorageBuffers)
  VULKAN_VALUE(maxDescriptorSetUpdateAfterBindStorageBuffersDynamic)
  VULKAN_VALUE(maxDescriptorSetUpdateAfterBindSampledImages)
  VULKAN_VALUE(maxDescriptorSetUpdateAfterBindStorageImages)
  VULKAN_VALUE(maxDescriptorSetUpdateAfterBindInputAttachments)
  VULKAN_VALUE(supportedDepthResolveModes) VULKAN_VALUE(supportedStencilResolveModes)
  VULKAN_TRUTH(independentResolveNone) VULKAN_TRUTH(independentResolve)
  VULKAN_TRUTH(filterMinmaxSingleComponentFormats) VULKAN_TRUTH(filterMinmaxImageComponentMapping)
  VULKAN_VALUE(maxTimelineSemaphoreValueDifference)
  VULKAN_VALUE(framebufferIntegerColorSampleCounts)
}

void report(const VkPhysicalDeviceVulkan13Properties& from, const Section& section) {
  VULKAN_VALUE(minSubgroupSize) VULKAN_VALUE(maxSubgroupSize)
  VULKAN_VALUE(maxComputeWorkgroupSubgroups) VULKAN_VALUE(requiredSubgroupSizeStages)
  VULKAN_VALUE(maxInlineUniformBlockSize) VULKAN_VALUE(maxPerStageDescriptorInlineUniformBlocks)
  VULKAN_VALUE(maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks)
  VULKAN_VALUE(maxDescriptorSetInlineUniformBlocks)
  VULKAN_VALUE(maxDescriptorSetUpdateAfterBindInlineUniformBlocks)
  VULKAN_VALUE(maxInlineUniformTotalSize) VULKAN_TRUTH(integerDotProduct8BitUnsignedAccelerated)
  VULKAN_TRUTH(integerDotProduct8BitSignedAccelerated)
  VULKAN_TRUTH(integerDotProduct8BitMixedSignednessAccelerated)
  VULKAN_TRUTH(integerDotProduct4x8BitPackedUnsignedAccelerated)
  VULKAN_TRUTH(integerDotProduct4x8BitPackedSignedAccelerated)
  VULKAN_TRUTH(integerDotProduct4x8BitPackedMixedSignednessAccelerated)
  VULKAN_TRUTH(integerDotProduct16BitUnsignedAccelerated)
  VULKAN_TRUTH(integerDotProduct16BitSignedAccelerated)
  VULKAN_TRUTH(integerDotProduct16BitMixedSignednessAccelerated)
  VULKAN_TRUTH(integerDotProduct32BitUnsignedAccelerated)
  VULKAN_TRUTH(integerDotProduct32BitSignedAccelerated)
  VULKAN_TRUTH(integerDotProduct32BitMixedSignednessAccelerated)
  VULKAN_TRUTH(integerDotProduct64BitUnsignedAccelerated)
  VULKAN_TRUTH(integerDotProduct64BitSignedAccelerated)
  VULKAN_TRUTH(integerDotProduct64BitMixedSignednessAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating8BitUnsignedAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating8BitSignedAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating8BitMixedSignednessAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating4x8BitPackedUnsignedAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating4x8BitPackedSignedAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating4x8BitPackedMixedSignednessAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating16BitUnsignedAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating16BitSignedAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating16BitMixedSignednessAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating32BitUnsignedAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating32BitSignedAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating32BitMixedSignednessAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating64BitUnsignedAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating64BitSignedAccelerated)
  VULKAN_TRUTH(integerDotProductAccumulatingSaturating64BitMixedSignednessAccelerated)
  VULKAN_VALUE(storageTexelBufferOffsetAlignmentBytes)
  VULKAN_TRUTH(storageTexelBufferOffsetSingleTexelAlignment)
  VULKAN_VALUE(uniformTexelBufferOffsetAlignmentBytes)
  VULKAN_TRUTH(uniformTexelBufferOffsetSingleTexelAlignment) VULKAN_VALUE(maxBufferSize)
}
// clang-format on

}  // namespace

void report_limits(const Adapter& adapter, const Section& section) {
  report(adapter.limits(), section);
  report(adapter.core.sparseProperties, section);
  report(adapter.properties_11, section);
  report(adapter.properties_12, section);
  if (adapter.has_version_13()) {
    report(adapter.properties_13, section);
  }
}

}  // namespace vulkan
