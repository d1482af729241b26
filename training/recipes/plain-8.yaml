# The tenth stage of the bundled model: a critic, which learns from a judge's verdicts on the last stage's drafts.
base: plain-6.yaml
output_dir: runs/plain-8
start_from: runs/plain-7
plain_poems: [22000, 72580]
stressed_poems: 0
lyric_poems: 24792
stressed_lyrics: 0
stress: 1
rehearsed_share: 0.1
judged_corpus: [corpora/zh-judged.jsonl.gz]
judged_poems: 36017
stressed_judged: 36017
classical_share: 0.06

model:
  critic_size: 128
training:
  seed: 9
  critic_weight: 0.6
pretraining:
  learning_rate: 9e-4
  muon_learning_rate: 1.8e-3
  lr_scheduler_kwargs: {num_decay_steps: 150, decay_type: linear, min_lr_ratio: 0.2}
