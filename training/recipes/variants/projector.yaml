# Section 5.2's second pre-training: the decoder learns to take the token table through a projector, on text alone.
# Every variant without the bridge starts from it.
base: decoder.yaml
model: {vocabulary_bridge: false, direct_path: false, projector_size: 128, embedding_scale: 16, inputs: []}
fit_projector: true
epoch_size: 400
levels: {0: [5]}
training: {per_device_train_batch_size: 8}
curriculum: {num_train_epochs: 5, learning_rate: 1e-3}
