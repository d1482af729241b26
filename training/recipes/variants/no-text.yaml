# Without texts.
base: full.yaml
model: {inputs: [topic, image]}
