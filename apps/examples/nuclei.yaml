# Counts and measures bright nuclei in a 2D or 3D image:
#
#     voxloom run nuclei.yaml -i image=dapi.tif -o nuclei=labels.tif -o table=nuclei.csv -o picture=overlay.png
version: 1
params:
  blur: 2  # in voxels, or a length such as 0.5um
inputs:
  image:
steps:
  - {id: smooth, op: gaussian, sigma: $blur}
  - {id: mask, op: threshold_otsu}
  - {id: nuclei, op: label}
  - {id: table, op: measure, in: [nuclei, image]}
  - {id: picture, op: overlay, in: [nuclei, image]}
outputs:
  nuclei:
  table:
  picture:
