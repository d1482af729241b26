# The language model that every variant starts from. It is pre-trained without experiences.
vocabulary: starter-common
vocabulary_size: 1400
decoder:
  model_type: llama
  hidden_size: 96
  intermediate_size: 256
  num_hidden_layers: 2
  num_attention_heads: 3
  max_position_embeddings: 1024
  tie_word_embeddings: true
model:
  hidden_size: 64
  vocabulary_bridge: true
  direct_path: true
processor:
  topic_prompt: ""
# The paper's sampling. There is no reading bias, so that only what a variant has learnt is measured.
generation: {do_sample: true, top_k: 10, top_p: 0.7, temperature: 1.1, repetition_penalty: 1.5}

training:
  per_device_train_batch_size: 32
  per_device_eval_batch_size: 32
  bf16: auto
  adam_beta2: 0.95
  warmup_steps: 10
  logging_steps: 50
  disable_tqdm: true
  save_steps: 250
  save_total_limit: 1
pretraining:
  max_steps: 1800
  learning_rate: 6e-3
  muon_learning_rate: 0.015
  weight_decay: 0.05
