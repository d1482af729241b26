# The model that the others are compared with: the paper's, with the bridge, the direct path and imagined experiences.
base: decoder.yaml
imagined: true
imagined_share: 0.75
epoch_size: 2560  # the same number of steps for every variant
levels: {0: [5, 1], 1: [5, 4, 2, 1], 3: [5, 4, 3, 2, 1]}
curriculum:
  num_train_epochs: 5
  learning_rate: 3e-3
  muon_learning_rate: 3e-3
  kl_weight: 0.2
  negative_loss: bce
