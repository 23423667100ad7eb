# Labels the connected regions of air in a CT.
version: 1
inputs:
  ct:
steps:
  - {op: median, radius: 1}
  - {op: threshold, upper: -400}
  - {id: air, op: label}
outputs:
  air:
