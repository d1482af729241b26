# The paper's own configuration, with none of the additions. It has more to learn, and so more steps.
base: full.yaml
model: {vocabulary_bridge: false, direct_path: false, inputs: [topic, image, text]}
new_experience_encoder: true  # so that each seed draws its own
imagined: false
epoch_size: 1120
training: {per_device_train_batch_size: 8}
curriculum: {learning_rate: 2e-3}
