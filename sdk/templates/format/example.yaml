# To use a file, replace the first step with `inputs: {image: path}`.
steps:
  - {id: image, op: phantom, size: [96, 64, 32]}
  - {id: result, op: gaussian, sigma: 1}
outputs:
  result: out/result.my_plugin
