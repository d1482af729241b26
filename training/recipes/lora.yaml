# LoRA on a language model of the Hub, with its own tokenizer.
output_dir: runs/lora
decoder: HuggingFaceTB/SmolLM2-135M-Instruct
lora: {r: 8, lora_alpha: 16}
table_size: 3000
model:
  hidden_size: 128
  max_line_length: 40
  vocabulary_bridge: true
  direct_path: true
generation: {do_sample: true, top_k: 20, temperature: 0.8, repetition_penalty: 1.2}

imagined: true
training:
  per_device_train_batch_size: 4
  per_device_eval_batch_size: 4
  bf16: auto
  logging_steps: 10
  save_steps: 100
  save_total_limit: 1
curriculum:
  num_train_epochs: 5
  learning_rate: 1e-3
  negative_loss: pairwise
