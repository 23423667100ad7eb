# Finds small bright spots, and counts those of each cell:
#
#     voxloom run spots.yaml -i image=fish.tif -i dapi=dapi.tif -o spots=spots.csv -o table=cells.csv -o picture=overlay.png
version: 1
params:
  sigma: 1.5  # a spot's own
  contrast: 20  # the least response of the filter: about a tenth of the height of the faintest spot
  spot: 4  # about a third of a nucleus's radius
  reach: 20  # of a cell beyond its nucleus
inputs:
  image:
  dapi:
steps:
  - {op: voronoi_otsu, in: dapi, spot_sigma: $spot, outline_sigma: 1}
  - {id: cells, op: expand_labels, distance: $reach}

  - {op: laplacian_of_gaussian, in: image, sigma: $sigma}
  - {id: response, op: multiply, value: -1}
  - {id: maxima, op: local_maxima, radius: 1}
  - {op: expr, code: maxima and response > $contrast}
  # Two equal neighbours are one spot.
  - {id: peaks, op: label, connectivity: full}
  - {id: places, op: measure, in: [peaks, image]}
  - {id: owners, op: relate_labels, in: [peaks, cells]}
  - {id: spots, op: join, in: [places, owners]}

  - {id: counts, op: group, in: owners, key: parent}
  - {id: sizes, op: measure, in: cells}
  - {op: join, in: [sizes, counts], other_key: parent}
  - {id: table, op: add_column, name: count, code: "where(isnan(count), 0, count)"}

  - {id: rings, op: dilate, in: peaks, radius: {x: 4, y: 4}, shape: ball}
  - {op: expr, id: outlines, code: "where(rings, 1000, cells)"}
  - {id: picture, op: overlay, in: [outlines, image]}
outputs:
  spots:
  table:
  picture:
