# The paper's model with this project's additions: the bridge, the direct path and imagined experiences.
base: decoder.yaml
imagined: true
imagined_share: 0.5
epoch_size: 360
levels: {0: [5, 1], 1: [5, 4, 2, 1], 3: [5, 4, 3, 2, 1]}
training: {per_device_train_batch_size: 12}
curriculum:
  num_train_epochs: 5
  learning_rate: 1e-3
  kl_weight: 0.2
  negative_loss: bce
