# The last stage of the bundled model: the newest verdicts, and all the plainest poems, as the learning rate falls to 0.
base: plain-10.yaml
output_dir: runs/plain-11
start_from: runs/plain-10
plain_poems: [22000, 81161]
stressed_poems: 41000
lyric_poems: 28167
stressed_lyrics: 18000
judged_poems: 113336
stressed_judged: 23181
rehearsed_share: 0.15
classical_share: 0.12

training:
  seed: 12
  critic_weight: 0.5
pretraining:
  lr_scheduler_type: linear
  lr_scheduler_kwargs: null

card: |
  ## Data

  The model writes Chinese in three styles: plain verse for everyday occasions, modern lyrics, and classical verse. It
  was trained from scratch, by the recipes `starter-base` and `starter`, on 197,927 Tang and Song poems and 19,285 Song
  lyrics from [chinese-poetry](https://github.com/chinese-poetry/chinese-poetry), all in the public domain. The recipes
  `plain-1` to `plain-11` then taught it the poems and lyrics of the project's model-written corpora, and taught its
  critic from model-labelled verdicts on its own drafts. Its only pictures were 407 openly licensed photos from
  TensorFlow's flower photos, CID22, GB82, and the Fedora and Budgie backgrounds, which the dataset `e-passages`
  credits one by one.
