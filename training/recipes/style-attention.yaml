# The sequence-to-sequence model of "Prose for a Painting", at the paper's size.
stage: style
output_dir: runs/style-attention
embeddings: sentence-transformers/all-MiniLM-L6-v2
model: {embedding_size: 192, hidden_size: 1576, attention: global}
training:
  num_train_epochs: 10
  per_device_train_batch_size: 64
  per_device_eval_batch_size: 64
  learning_rate: 1e-3
  logging_steps: 100
  eval_strategy: epoch
  save_strategy: epoch
  save_total_limit: 1
  load_best_model_at_end: true
