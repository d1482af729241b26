# Section 3.1's transformer in the place of the GRU.
base: paper.yaml
model: {channel: transformer}
