# Prepares an MR volume for comparison with others: RAS axes, no bias field, less noise, 1 mm voxels,
# and z-scores within the head:
#
#     voxloom run mri.yaml -i mri=t1.nii.gz -o result=prepared.nii.gz -o mask=mask.nii.gz -o picture=overlay.png
version: 1
inputs:
  mri:
steps:
  - {id: upright, op: reorient, to: RAS}

  # Li's threshold lies lower than Otsu's, and so keeps the dim side of a biased head.
  - {op: gaussian, sigma: 2mm}
  - {op: threshold_li}
  - {op: label}
  - {op: keep_largest}
  - {id: head, op: fill_holes}

  - {op: n4_bias, in: [upright, head], shrink: 2}
  - {op: curvature_flow, iterations: 3}
  - {id: fine, op: resample, spacing: 1mm}
  - {id: mask, op: resample_like, in: [head, fine], interpolation: nearest}
  - {id: result, op: zscore, in: [fine, mask]}
  - {id: picture, op: overlay, in: [mask, result]}
outputs:
  result:
  mask:
  picture:
