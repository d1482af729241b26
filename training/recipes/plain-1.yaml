# The third stage of the bundled model: the plain and lyric styles, with enough classical verse to keep that too.
output_dir: runs/plain-1
start_from: runs/starter
dataset: e-passages
license: apache-2.0
corpus:
  - data/zh-shi.jsonl.gz
  - {path: data/zh-ci.jsonl.gz, topic_column: ""}
window_lines: 8
imagined: true
vivid_share: 0.6
plain_corpus: [corpora/zh-occasions.jsonl.gz]
plain_poems: 41123
lyric_corpus: [corpora/zh-lyrics.jsonl.gz]
lyric_poems: 7140
classical_share: 0.07
vocabulary_size: 4600
table_size: 0  # the classical style goes on reading pictures as classical characters

generation:
  temperature: 0.6
  top_k: 12
  reuse_penalty: 0.5
  reading_bias: 0.0
  search: line
  candidates: 60
  beginnings: 10
  fault_cost: 1.5
  score_weights: &weights
    fit: 0
    repetition: -3
    step_words: 1.1
    topic_words: 0.9
    echo: -0.5
    faults: -0.45
    faults_ahead: -0.2
    recital: -1.25
    new_pairs: -0.3
    new_quadruples: -0.29
    forced_endings: -0.15
    fresh_openings: 0.08
  styles:
    plain: {wide_lines: 4}
    lyric:
      candidates: 64
      beginnings: 8
      score_weights:
        {<<: *weights, step_words: 1.3, topic_words: 0.6, recital: -0.75, new_quadruples: -0.22, forced_endings: -0.05,
         fresh_openings: 0.1}
    classical:
      {temperature: 0.9, top_k: 10, reuse_penalty: 2.0, reading_bias: 6.0, search: line, candidates: 24, beginnings: 3,
       fault_cost: 0.0, score_weights: {}}

training:
  per_device_train_batch_size: 16
  gradient_accumulation_steps: 6
  per_device_eval_batch_size: 64
  bf16: auto
  adam_beta2: 0.95
  logging_steps: 25
  eval_strategy: steps
  eval_steps: 400
  save_steps: 100
  save_total_limit: 2
  seed: 2
pretraining:
  num_train_epochs: 1.5
  learning_rate: 2e-3
  muon_learning_rate: 4e-3
  weight_decay: 0.1
  warmup_steps: 20
  lr_scheduler_type: constant_with_warmup
