# The first stage of the bundled model. docs/training.md says where to get the corpus.
output_dir: runs/starter-base
dataset: e-passages
license: apache-2.0
corpus:
  - data/zh-shi.jsonl.gz
  - {path: data/zh-ci.jsonl.gz, topic_column: ""}  # a lyric's title is its tune, not its topic

vocabulary: characters
vocabulary_size: 4500
decoder:
  model_type: llama
  hidden_size: 256
  intermediate_size: 648
  num_hidden_layers: 5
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

imagined: true
training:
  per_device_train_batch_size: 64
  per_device_eval_batch_size: 64
  bf16: auto
  adam_beta2: 0.95
  logging_steps: 20
  save_steps: 200
  save_total_limit: 2
pretraining:
  num_train_epochs: 7
  per_device_train_batch_size: 512
  learning_rate: 4e-3
  muon_learning_rate: 0.01
  weight_decay: 0.05
  warmup_steps: 30
  lr_scheduler_type: linear
