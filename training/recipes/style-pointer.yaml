# The pointer model of "Prose for a Painting", at the paper's size.
base: style-attention.yaml
output_dir: runs/style-pointer
model: {hidden_size: 256, pointer: true}
training: {num_train_epochs: 15}
