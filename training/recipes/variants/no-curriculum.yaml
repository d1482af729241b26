# Every level from the first epoch.
base: paper.yaml
levels: {0: [5, 4, 3, 2, 1]}
