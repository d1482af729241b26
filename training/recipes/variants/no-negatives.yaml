# Level 5 alone.
base: paper.yaml
levels: {0: [5]}
