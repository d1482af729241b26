# The I2P-GAN baseline's adversarial stage.
stage: actor-critic
lines: 2
steps: 40
batch_size: 32
