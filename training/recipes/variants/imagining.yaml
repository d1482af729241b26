# The decoder's pre-training goes on with imagined experiences. The full model and the baselines start from it.
base: decoder.yaml
imagined: true
training: {seed: 1}
pretraining: {max_steps: 900, learning_rate: 6e-3, muon_learning_rate: 0.01}
