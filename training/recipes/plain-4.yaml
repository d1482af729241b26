# The sixth stage of the bundled model: mended drafts, and poems that open with their topic.
base: plain-2.yaml
output_dir: runs/plain-4
start_from: runs/plain-3
plain_poems: [22000, 59443]
stressed_poems: 7403
lyric_poems: 19623
stressed_lyrics: 2597
stress: 2
rehearsed_share: 0.15
classical_share: 0.07

training:
  seed: 5
  eval_steps: 500
pretraining:
  num_train_epochs: 1
  learning_rate: 1.5e-3
  muon_learning_rate: 3e-3
  lr_scheduler_type: warmup_stable_decay
  lr_scheduler_kwargs: {num_decay_steps: 120, decay_type: linear, min_lr_ratio: 0.1}
