# The seventh stage of the bundled model: more poems that open with their topic.
base: plain-4.yaml
output_dir: runs/plain-5
start_from: runs/plain-4
plain_poems: [22000, 65817]
stressed_poems: 6374
lyric_poems: 22380
stressed_lyrics: 2757
rehearsed_share: 0.2
classical_share: 0.09

training:
  seed: 6
pretraining:
  lr_scheduler_kwargs: {num_decay_steps: 100, decay_type: linear, min_lr_ratio: 0.3}
