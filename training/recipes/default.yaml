# A small model on the sample dataset, in a few minutes on two cores. It shows that training works; it writes badly.
output_dir: runs/default
dataset: e-passages

vocabulary: starter  # its token table is reused, so no encoder is downloaded
decoder:
  model_type: llama
  hidden_size: 128
  intermediate_size: 256
  num_hidden_layers: 2
  num_attention_heads: 4
  max_position_embeddings: 1024
  tie_word_embeddings: true
model:
  hidden_size: 64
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
  reuse_penalty: 2.0

imagined: true
training:
  per_device_train_batch_size: 32
  per_device_eval_batch_size: 32
  logging_steps: 10
  save_steps: 100
  save_total_limit: 1
pretraining:
  num_train_epochs: 5
  learning_rate: 3e-3
  warmup_steps: 5
curriculum:
  num_train_epochs: 3
  learning_rate: 5e-4
  negative_loss: pairwise
