# Labels and measures nuclei in 2D or 3D, and splits those that touch:
#
#     voxloom run voronoi_nuclei.yaml -i image=dapi.tif -o nuclei=labels.tif -o table=nuclei.csv -o picture=overlay.png
version: 1
params:
  spot: 4  # about a third of a nucleus's radius, in voxels or as a length such as 2um
  outline: 1
  smallest: 20  # voxels
inputs:
  image:
steps:
  - {op: voronoi_otsu, spot_sigma: $spot, outline_sigma: $outline}
  - {op: filter_labels, min_voxels: $smallest}
  - {id: nuclei, op: relabel}
  - {id: intensities, op: measure, in: [nuclei, image]}
  - {id: shapes, op: measure_shape, in: nuclei}
  - {id: table, op: join, in: [intensities, shapes]}
  - {id: picture, op: overlay, in: [nuclei, image]}
outputs:
  nuclei:
  table:
  picture:
