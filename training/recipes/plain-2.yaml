# The last stage of the bundled model: the plainest poems and more lyrics, and then the lyrics' curriculum.
base: plain-1.yaml
output_dir: runs/plain-2
start_from: runs/plain-1
plain_poems: [20000, 48937]  # the corpus has its hardest poems first
lyric_poems: 14996
classical_share: 0.11
epoch_size: 1920

training:
  seed: 3
  eval_steps: 250
  save_steps: 125
pretraining:
  num_train_epochs: 2.5
  lr_scheduler_type: linear
curriculum:
  num_train_epochs: 5
  learning_rate: 1e-4
  muon_learning_rate: 2e-4
  warmup_steps: 10
  negative_loss: bce
