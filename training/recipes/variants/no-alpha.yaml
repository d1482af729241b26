# Without the Gaussian prior of equation 5.
base: paper.yaml
curriculum: {kl_weight: 0}
