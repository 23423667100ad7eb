# Grows a cell from each nucleus, up to the bright membranes around it:
#
#     voxloom run cells.yaml -i dapi=dapi.tif -i membranes=membranes.tif -o cells=cells.tif -o table=cells.csv -o picture=overlay.png
version: 1
params:
  spot: 4  # about a third of a nucleus's radius
  blur: 1.5  # about a membrane's width; it bridges gaps in the stain
inputs:
  dapi:
  membranes:
steps:
  - {id: nuclei, op: voronoi_otsu, in: dapi, spot_sigma: $spot, outline_sigma: 1}
  - {id: walls, op: gaussian, in: membranes, sigma: $blur}
  # Each cell gets the id of its nucleus.
  - {id: cells, op: watershed, in: [walls, nuclei]}
  - {id: table, op: measure, in: [cells, membranes]}
  - {id: picture, op: overlay, in: [cells, membranes]}
outputs:
  cells:
  table:
  picture:
