# The paper's token table and projector in the place of the vocabulary bridge.
base: full.yaml
model: {vocabulary_bridge: false, inputs: [topic, image, text]}
