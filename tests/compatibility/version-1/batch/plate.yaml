version: 1
params: {blur: 0.5um, floor: 100}
functions:
  above(v, level): max(v - level, 0)
manifest: wells.csv
inputs:
  image:
steps:
  - {id: placed, op: set_geometry, spacing: [0.5, 0.25], unit: um}
  - {op: gaussian, sigma: $blur, border: reflect}
  - {op: threshold_otsu, device: cpu}
  - {op: open, radius: {x: 1}}
  - {id: objects, op: label, connectivity: full, type: uint16}
  - {id: bright, op: expr, code: "above(placed, $floor)", type: uint16}
  - {id: cells, op: measure, in: [objects, bright]}
outputs:
  objects: "out/{well}.npy"
  cells: out/cells.csv
