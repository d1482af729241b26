# The ninth stage of the bundled model: acrostics and classical verse again, which fade in the three before.
base: plain-6.yaml
output_dir: runs/plain-7
start_from: runs/plain-6
plain_poems: [22000, 72580]
stressed_poems: 2723
lyric_poems: 24792
stressed_lyrics: 848
stress: 1
acrostic_stress: 1
rehearsed_share: 0.02
classical_share: 0.25

training:
  seed: 8
pretraining:
  learning_rate: 4e-4
  muon_learning_rate: 8e-4
  warmup_steps: 5
  lr_scheduler_type: linear
  lr_scheduler_kwargs: null
