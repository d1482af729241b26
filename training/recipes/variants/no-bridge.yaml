# The paper's token table and projector in the place of the vocabulary bridge.
base: full.yaml
# A new direct path would drown the tokens of the scaled table, and these few steps do not recover from that.
model: {vocabulary_bridge: false, direct_path: false, inputs: [topic, image, text]}
