# Without the Gaussian prior of equation 5.
base: full.yaml
curriculum: {kl_weight: 0}
