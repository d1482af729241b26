# An unrhymed English poet that reads pictures through the bridge. docs/english.md says where to get the corpus and the paintings.
output_dir: runs/english
dataset: data/en-passages
corpus: [data/en-poems.jsonl.gz]
window_lines: 10
whole_sentences: true
# Quotes and other markup, headings, dialect, and slurs.
leave_out: "[^A-Za-z ,;:.!?'’—-]|[A-Z]{2}|(^| )['’](?![Tt]|mid|neath)|[a-rt-z]['’]( |$|,)|\\b(de|dat|dey|yer|ter|wid|nae|ae|frae)\\b|\
  (?i:\\b(nigg|negro|dark(e?y|ie)|coon|squaw|injun|jew(s|ess)?\\b))"

decoder: HuggingFaceTB/SmolLM2-135M-Instruct
lora: {r: 6, lora_alpha: 6}
table_size: 3600
medium_pictures: data/paintings
medium_words: [paint, painted, painting, painter, picture, pictures, pictured, portrait, canvas, art, artist, sketch,
  drawing, drawn, draw, draws, drew, print, ink, image, images, frame, colour, colours, color, colors, scene, scenes,
  view, landscape, paper, scroll, page, figure, figures, photograph, background]
clues:
  scene: [sea, shore, harbour, river, lake, mountain, valley, desert, forest, garden, field, meadow, village, city,
    street, church, room, hall, sky, night, winter, autumn, spring, sunset, storm, battle]
  sentiment: [calm, lonely, joyful, sad, gloomy, bright, fierce, tender, solemn, weary, merry, peaceful, wild, proud,
    strange, fearful]
model:
  hidden_size: 64
  token_templates: ["a photo of {}"]
  vocabulary_bridge: true
  direct_path: true
  plan_inputs: true
processor:
  topic_prompt: ""
generation:
  do_sample: true
  top_k: 20
  temperature: 0.8
  repetition_penalty: 1.15
  reading_bias: 6.0
  candidates: 4

imagined: true
training:
  per_device_train_batch_size: 160
  adam_beta2: 0.95
  bf16: auto
  logging_steps: 20
  save_steps: 200
  save_total_limit: 1
pretraining:
  num_train_epochs: 2
  learning_rate: 1.2e-3
  warmup_steps: 30

license: apache-2.0
card: |
  ## Data and limits

  It writes English, as LoRA on SmolLM2-135M-Instruct, trained on public-domain poems from
  tnhaider/english-gutenberg-poetry and Standard Ebooks. Its verse is plain, neither rhymed nor metrical, and it often says
  its picture's word twice. `docs/english.md` in the package's repository has the figures. No people have rated it.
