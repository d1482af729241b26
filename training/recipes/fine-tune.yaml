# The starter, continued on your own corpus. Give `corpus`, and for the curriculum a `dataset`.
output_dir: runs/fine-tune
start_from: starter
dataset: ""
window_lines: 10
processor:
  line_length: 0  # lyrics have lines of any length
generation:
  reuse_penalty: 1.0  # and repeat more words than verse does

imagined: true
epoch_size: 512
levels: {0: [5, 1], 1: [5, 4, 2, 1], 2: [5, 4, 3, 2, 1]}
training:
  per_device_train_batch_size: 16
  bf16: auto
  logging_steps: 20
  save_steps: 100
  save_total_limit: 1
pretraining:
  max_steps: 200
  learning_rate: 2e-3
  muon_learning_rate: 3e-3
  warmup_steps: 10
curriculum:
  num_train_epochs: 3
  learning_rate: 3e-4
  muon_learning_rate: 5e-4
  negative_loss: pairwise
