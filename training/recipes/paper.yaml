# The paper's model and values (sections 5.2 and 5.3). It needs a GPU, and a dataset built with the same encoder.
output_dir: runs/paper
dataset: data/e-passages
encoder: OFA-Sys/chinese-clip-vit-base-patch16  # the paper's WenLan is not public
corpus: []  # lyrics to pre-train on; with none, the dataset's own passages

decoder: uer/gpt2-chinese-cluecorpussmall
model:
  hidden_size: 512
  num_heads: 4
  max_steps: 5
  max_line_length: 20
generation:
  do_sample: true
  top_k: 10
  top_p: 0.7
  temperature: 1.1
  repetition_penalty: 1.5

levels: {0: [5, 1], 1: [5, 4, 2, 1], 3: [5, 4, 3, 2, 1]}
training:
  logging_steps: 50
  save_steps: 500
  save_total_limit: 2
pretraining:
  num_train_epochs: 1
  learning_rate: 5e-5
  per_device_train_batch_size: 32
curriculum:
  num_train_epochs: 5
  learning_rate: 1e-5
  per_device_train_batch_size: 32
  gradient_accumulation_steps: 3  # a batch of 96 on one device
  kl_weight: 0.2
  negative_loss: bce
