# The eighth stage of the bundled model: the plainest poems that open with their topic.
base: plain-5.yaml
output_dir: runs/plain-6
start_from: runs/plain-5
plain_poems: [22000, 71457]
stressed_poems: 12014
lyric_poems: 24675
stressed_lyrics: 5052
rehearsed_share: 0.24
classical_share: 0.12

training:
  seed: 7
pretraining:
  learning_rate: 1.2e-3
  muon_learning_rate: 2.4e-3
  lr_scheduler_kwargs: {num_decay_steps: 560, decay_type: linear, min_lr_ratio: 0}
