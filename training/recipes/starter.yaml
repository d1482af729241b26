# The bundled model. docs/training.md says where to get the corpus.
base: words/classical.yaml
output_dir: runs/starter
dataset: e-passages
corpus:
  - data/zh-shi.jsonl.gz
  - {path: data/zh-ci.jsonl.gz, topic_column: ""}  # a lyric's title is its tune, not its topic

vocabulary: characters
vocabulary_size: 4500
decoder:
  model_type: llama
  hidden_size: 256
  intermediate_size: 672
  num_hidden_layers: 4
  num_attention_heads: 4
  max_position_embeddings: 1024
  tie_word_embeddings: true
model:
  hidden_size: 128
  token_templates: ["{}", "一张{}的照片"]
  vocabulary_bridge: true
  direct_path: true
  plan_inputs: true
processor:
  topic_prompt: ""
  line_length: 7
generation:
  do_sample: true
  top_k: 10
  temperature: 0.9
  reuse_penalty: 2.5
  reading_bias: 3.0
  guidance_scale: 1.3

imagined: true
imagined_share: 0.75
levels: {0: [5, 1], 1: [5, 4, 2, 1], 2: [5, 4, 3, 2, 1]}
training:
  per_device_train_batch_size: 64
  per_device_eval_batch_size: 64
  bf16: auto
  adam_beta2: 0.95
  logging_steps: 20
  save_steps: 200
  save_total_limit: 2
pretraining:
  num_train_epochs: 1
  learning_rate: 4e-3
  muon_learning_rate: 0.01
  weight_decay: 0.03
  warmup_steps: 30
  lr_scheduler_type: linear
curriculum:
  num_train_epochs: 3
  learning_rate: 2e-4
  muon_learning_rate: 4e-4
  negative_loss: pairwise

card: |
  ## Data

  The model writes classical Chinese verse. It was trained from scratch, by the recipe `starter`, on 197,927 Tang and
  Song poems and 19,285 Song lyrics from [chinese-poetry](https://github.com/chinese-poetry/chinese-poetry), all in the
  public domain. Its only pictures were 407 openly licensed photos from TensorFlow's flower photos, CID22, GB82, and the
  Fedora and Budgie backgrounds, which the dataset `e-passages` credits one by one.

  ## Limits

  The decoder has 4.3 million parameters. A couplet names what its picture shows, but the poem has little thread from
  couplet to couplet. Modern things get the nearest classical word, and it knows 4,500 characters. No people have rated it.

  ## Results

  The metadata above holds Naming, Fluency, Copying, Repetition and Variety, on 200 poems from 86 photos that training
  never saw. `docs/results.md` in the package's repository gives the method.
