# T5 on the pairs of Jhamtani et al. docs/shakespeare.md says where to get the pairs.
stage: style
output_dir: runs/style-t5
base_model: google-t5/t5-small
lora: {r: 16, lora_alpha: 32}
keep_unknown_words: true
training:
  num_train_epochs: 12
  per_device_train_batch_size: 128
  per_device_eval_batch_size: 128
  learning_rate: 2e-3
  warmup_steps: 30
  bf16: auto
  logging_steps: 50
  save_steps: 500
  save_total_limit: 1
card: |
  ## Data

  It was trained on the 18,395 training pairs of
  [Shakespearizing Modern English](https://github.com/harsh19/Shakespearizing-Modern-English) (Jhamtani et al., 2017).
  Their modern side is in copyright, so these weights are for research.
