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

card: |
  ## Data

  The model writes Chinese in three styles: plain verse for everyday occasions, modern lyrics, and classical verse. It
  was trained from scratch, by the recipes `starter-base` and `starter`, on 197,927 Tang and Song poems and 19,285 Song
  lyrics from [chinese-poetry](https://github.com/chinese-poetry/chinese-poetry), all in the public domain. The recipes
  `plain-1` to `plain-3` then taught it 51,945 poems and 16,346 lyrics that are model-written for this project. Its only
  pictures were 407 openly licensed photos from TensorFlow's flower photos, CID22, GB82, and the Fedora and Budgie
  backgrounds, which the dataset `e-passages` credits one by one.
