# The pairwise loss in the place of equation 10.
base: full.yaml
curriculum: {negative_loss: pairwise}
