# Section 3.1's transformer in the place of the GRU.
base: full.yaml
model: {channel: transformer}
