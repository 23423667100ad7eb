# Finds bright vessels and their centre lines, with the radius at each point of those:
#
#     voxloom run vessels.yaml -i image=angiogram.mha -o vessels=mask.mha -o table=centre_lines.csv -o picture=overlay.png
version: 1
params:
  sigmas: [1, 2, 3]  # about 0.7 of the vessels' radii
  low: 0.05  # of the vesselness, which lies between 0 and 1
  high: 0.3
inputs:
  image:
steps:
  - {op: vesselness, sigmas: $sigmas}
  # Faint stretches count if they lead to a clear one.
  - {op: threshold_hysteresis, low: $low, high: $high, connectivity: full}
  - {id: vessels, op: fill_holes}
  - {id: lines, op: skeletonize}
  - {id: radius, op: distance, in: vessels}
  - {id: table, op: points, in: [lines, radius]}

  - {id: flat_lines, op: project, in: lines, axis: z, mode: max}
  - {id: flat_image, op: project, in: image, axis: z, mode: max}
  - {id: picture, op: overlay, in: [flat_lines, flat_image]}
outputs:
  vessels:
  table:
  picture:
