# Level 5 alone.
base: full.yaml
levels: {0: [5]}
