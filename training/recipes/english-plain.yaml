# The bundled English poet.
stage: english
output_dir: runs/english-plain
decoder: HuggingFaceTB/SmolLM2-135M-Instruct
corpus: [corpora/en-occasions.jsonl.gz, corpora/en-haiku.jsonl.gz, corpora/en-haiku.jsonl.gz]
dictionary: data/cmudict.dict
lora: {r: 8, lora_alpha: 28, target_modules: [q_proj, v_proj, o_proj, up_proj, down_proj]}
clues:
  scene: [sea, shore, harbour, river, lake, mountain, valley, desert, forest, garden, field, meadow, village, city,
    street, church, room, hall, sky, night, winter, autumn, spring, sunset, storm, battle]
  sentiment: [calm, lonely, joyful, sad, gloomy, bright, fierce, tender, solemn, weary, peaceful, wild, proud,
    strange, fearful]
model:
  hidden_size: 32
generation:
  do_sample: true
  temperature: 0.4
  top_k: 12
  search: line
  candidates: 40
  beginnings: 8
  new_run_cost: 1.2
  score_weights:
    fit: 0
    named_steps: 1.2
    named_topic: 0.8
    repeated_words: -0.8
    recital: -0.25
training:
  per_device_train_batch_size: 8
  per_device_eval_batch_size: 4
  max_steps: 560
  learning_rate: 1.5e-3
  warmup_steps: 12
  adam_beta2: 0.98
  kl_weight: 0.02
  bf16: auto
  logging_steps: 20
  save_steps: 100
  save_total_limit: 2

license: apache-2.0
card: |
  ## Data and limits

  It writes plain English verse that rhymes and keeps a beat, as LoRA on SmolLM2-135M-Instruct. It learnt from model-written
  poems for 17 occasions, and its rhymes and syllables come from the CMU Pronouncing Dictionary. Some of its lines make
  no sense, so read a poem before you send it. `docs/english.md` in the package's repository has the figures, which are
  model-labelled. No people have rated it.
