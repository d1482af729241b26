# The eleventh stage of the bundled model: the poems that a judge passed, and more verdicts.
base: plain-8.yaml
output_dir: runs/plain-9
start_from: runs/plain-8
stressed_poems: 18855
stressed_lyrics: 7057
judged_poems: 60177
stressed_judged: 15116
rehearsed_share: 0.12

training:
  seed: 10
  critic_weight: 1.0
pretraining:
  learning_rate: 1e-3
  muon_learning_rate: 2e-3
  lr_scheduler_kwargs: {num_decay_steps: 150, decay_type: linear, min_lr_ratio: 0.3}
