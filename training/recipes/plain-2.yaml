# The fourth stage of the bundled model: the plainest poems, and more lyrics.
base: plain-1.yaml
output_dir: runs/plain-2
start_from: runs/plain-1
plain_poems: [20000, 48937]  # the corpus has its hardest poems first
lyric_poems: 14996
classical_share: 0.11

training:
  seed: 3
  eval_steps: 250
  save_steps: 125
pretraining:
  num_train_epochs: 2.5
  lr_scheduler_type: linear
