# Deconvolves a stage-scanned light-sheet stack, deskews it, and projects it along z:
#
#     voxloom run light_sheet.yaml -i stack=raw.tif -i psf=psf.tif -o volume=deskewed.ome.zarr -o projection=mip.tif -o picture=mip.png
version: 1
params:
  offset: 100  # the camera's dark level
  iterations: 20
  angle: 30  # degrees between the sheet and the scan
inputs:
  stack:
  psf:  # recorded as the stack was: skewed, with the same spacing, and without background
steps:
  - {op: expr, code: "max(stack - $offset, 0)", id: light}
  - {op: richardson_lucy, in: [light, psf], iterations: $iterations}
  - {id: volume, op: deskew, angle: $angle}
  - {id: projection, op: project, axis: z, mode: max}
  - {id: picture, op: rescale, percentiles: [0, 99.95], range: [0, 255], type: uint8}
outputs:
  volume:
  projection:
  picture:
