# Lyrics on a pre-trained Chinese causal model: the corpus first, and then the paper's curriculum on its five levels.
output_dir: runs/lyrics
dataset: data/lyric-passages
corpus: corpora/zh-lyrics.jsonl.gz

decoder: uer/gpt2-chinese-cluecorpussmall
model:
  hidden_size: 128
  vocabulary_bridge: true
  direct_path: true
  plan_inputs: true
generation: {do_sample: true, top_k: 12, temperature: 0.8, reuse_penalty: 0.5, search: line, candidates: 24}

imagined: true
training:
  per_device_train_batch_size: 32
  bf16: auto
  logging_steps: 50
  save_steps: 500
  save_total_limit: 2
pretraining:
  num_train_epochs: 3
  learning_rate: 1e-4
  warmup_steps: 50
curriculum:
  num_train_epochs: 5
  learning_rate: 2e-5
  negative_loss: bce
