# The actor-critic stage, after english.yaml.
stage: actor-critic
output_dir: runs/english-actor-critic
start_from: runs/english
dataset: data/en-passages
corpus: [data/en-poems.jsonl.gz]
steps: 40
batch_size: 24
