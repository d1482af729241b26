# The fourth stage of the bundled model: more poems, without the drafts, and with dropout.
base: plain-1.yaml
output_dir: runs/plain-2
start_from: runs/plain-1
plain_corpus: [corpora/zh-lyrics.jsonl.gz, corpora/zh-occasions.jsonl.gz]
plain_poems: 38791
classical_share: 0.12
training:
  seed: 3
  dropout: 0.1
  eval_steps: 200
  save_steps: 200
pretraining:
  num_train_epochs: 2.5
  lr_scheduler_type: constant_with_warmup
  learning_rate: 1.5e-3
  muon_learning_rate: 3e-3
