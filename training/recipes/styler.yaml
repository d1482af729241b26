# The bundled styler. Run it in a checkout, for corpora/.
stage: style
output_dir: runs/styler
base_model: google-t5/t5-small
pairs: corpora/en-shakespeare
wordings: corpora/en-shakespeare/wordings.yaml
poems: corpora/en-occasions.jsonl.gz
repeats: 5
model: {dropout_rate: 0}
lora: {r: 16, lora_alpha: 32}
kept_rank: 11
training:
  num_train_epochs: 1
  per_device_train_batch_size: 24
  per_device_eval_batch_size: 64
  learning_rate: 2e-3
  warmup_steps: 20
  logging_steps: 25
  save_steps: 100
  save_total_limit: 1
license: apache-2.0
card: |
  ## Data

  It is a LoRA adapter for T5-small. It learnt from model-written everyday sentences and lines of verse, each with a
  model-written Shakespearean version, and from lines of Shakespeare's own with model-written modern versions.

  ## Checks

  `styler.json` lists the wordings that may stand for modern ones. `mmtg` shows a candidate only if it changes nothing
  else, and if its forms of `thou` agree. Used through `transformers` alone, the model has no such checks, and takes one
  sentence at a time, or `verse: ` and a line whose last word must stay.
