# The GPT-2 baseline: the decoder with the topic prompt, and nothing else.
base: full.yaml
model: {inputs: []}
levels: {0: [5]}
