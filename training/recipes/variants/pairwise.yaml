# The pairwise loss in the place of equation 10.
base: paper.yaml
curriculum: {negative_loss: pairwise}
