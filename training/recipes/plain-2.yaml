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

card: |
  ## Data

  The model writes Chinese in three styles: plain verse for everyday occasions, modern lyrics, and classical verse. It
  was trained from scratch, by the recipes `starter-base` and `starter`, on 197,927 Tang and Song poems and 19,285 Song
  lyrics from [chinese-poetry](https://github.com/chinese-poetry/chinese-poetry), all in the public domain. The recipes
  `plain-1` and `plain-2` then taught it 48,937 poems and 14,996 lyrics that are model-written for this project. Its only
  pictures were 407 openly licensed photos from TensorFlow's flower photos, CID22, GB82, and the Fedora and Budgie
  backgrounds, which the dataset `e-passages` credits one by one.
