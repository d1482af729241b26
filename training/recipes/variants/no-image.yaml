# Without pictures.
base: full.yaml
model: {inputs: [topic, text]}
