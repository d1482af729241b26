# The fifth stage of the bundled model: poems for particular events, and then the lyrics' curriculum.
base: plain-2.yaml
output_dir: runs/plain-3
start_from: runs/plain-2
plain_poems: [22000, 51945]
stressed_poems: 3008
lyric_poems: 16346
classical_share: 0.12
epoch_size: 1344

training:
  seed: 4
  eval_steps: 500
pretraining:
  max_steps: 500
  learning_rate: 8e-4
  muon_learning_rate: 1.6e-3
curriculum:
  num_train_epochs: 5
  learning_rate: 5e-5
  muon_learning_rate: 1e-4
  warmup_steps: 10
  negative_loss: bce
