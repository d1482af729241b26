# The last stage of the bundled model: the plainest poems that open with their topic.
base: plain-5.yaml
output_dir: runs/plain-6
start_from: runs/plain-5
plain_poems: [22000, 78580]
stressed_poems: 16782
lyric_poems: 25974
stressed_lyrics: 5951
rehearsed_share: 0.24
classical_share: 0.12

training:
  seed: 7
pretraining:
  learning_rate: 1.2e-3
  muon_learning_rate: 2.4e-3
  lr_scheduler_kwargs: {num_decay_steps: 560, decay_type: linear, min_lr_ratio: 0}

card: |
  ## Data

  The model writes Chinese in three styles: plain verse for everyday occasions, modern lyrics, and classical verse. It
  was trained from scratch, by the recipes `starter-base` and `starter`, on 197,927 Tang and Song poems and 19,285 Song
  lyrics from [chinese-poetry](https://github.com/chinese-poetry/chinese-poetry), all in the public domain. The recipes
  `plain-1` to `plain-6` then taught it 78,580 poems and 25,974 lyrics that are model-written for this project. Its only
  pictures were 407 openly licensed photos from TensorFlow's flower photos, CID22, GB82, and the Fedora and Budgie
  backgrounds, which the dataset `e-passages` credits one by one.
