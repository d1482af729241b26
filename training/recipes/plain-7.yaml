# The last stage of the bundled model: acrostics and classical verse again, which fade in the three before.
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

card: |
  ## Data

  The model writes Chinese in three styles: plain verse for everyday occasions, modern lyrics, and classical verse. It
  was trained from scratch, by the recipes `starter-base` and `starter`, on 197,927 Tang and Song poems and 19,285 Song
  lyrics from [chinese-poetry](https://github.com/chinese-poetry/chinese-poetry), all in the public domain. The recipes
  `plain-1` to `plain-7` then taught it 80,300 poems and 26,116 lyrics that are model-written for this project. Its only
  pictures were 407 openly licensed photos from TensorFlow's flower photos, CID22, GB82, and the Fedora and Budgie
  backgrounds, which the dataset `e-passages` credits one by one.
