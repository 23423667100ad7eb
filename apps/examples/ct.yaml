# Finds the lungs (label 1) and the bones (label 2) in a chest CT, and their volumes in millilitres:
#
#     voxloom run ct.yaml -i ct=dicom_folder -o organs=organs.nii.gz -o table=volumes.csv -o picture=overlay.png
version: 1
params:
  air: -400  # Hounsfield units
  bone: 200
inputs:
  ct:
steps:
  - {id: smooth, op: median, radius: {x: 1, y: 1}}

  # The lungs are the air that does not reach a corner of the slices. Gas in the gut is much smaller.
  - {id: all, op: threshold, in: ct}
  - {id: corners, op: expr, border: constant, code: "not (all[-8,0] and all[8,0] or all[0,-8] and all[0,8])"}
  - {id: outside, op: region_grow, in: [smooth, corners], upper: $air}
  - {op: expr, code: smooth <= $air and not outside}
  - {id: pockets, op: label}
  - {op: measure}
  - {id: large, op: filter_rows, code: size > 100000}  # cubic millimetres
  - {op: remap_labels, in: [pockets, large]}
  # Closing takes in the vessels.
  - {op: threshold, lower: 1}
  - {id: lungs, op: close, radius: 3mm, shape: ball}

  - {op: threshold, in: smooth, lower: $bone}
  - {op: label, connectivity: full}
  - {op: filter_labels, min_voxels: 30}
  - {id: bones, op: fill_holes}

  - {id: organs, op: expr, code: "where(bones, 2, lungs)"}
  - {op: measure, in: [organs, ct]}
  - {id: table, op: add_column, name: millilitres, code: size / 1000}

  - {id: window, op: clamp, in: ct, min: -1000, max: 600}
  - {id: picture, op: overlay, in: [organs, window], style: fill}
outputs:
  organs:
  table:
  picture:
