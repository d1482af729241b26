dataset: dataset
corpus: [corpus.jsonl]
vocabulary: characters
decoder: {model_type: llama, hidden_size: 8, intermediate_size: 8, num_hidden_layers: 1, num_attention_heads: 2, tie_word_embeddings: true}
model: {hidden_size: 4, num_heads: 2, vocabulary_bridge: true, direct_path: true, plan_inputs: true}
processor: {topic_prompt: "", line_length: 7}
generation: {do_sample: true, top_k: 10, reading_bias: 3.0}
imagined: true
training: {per_device_train_batch_size: 4, disable_tqdm: true}
pretraining: {max_steps: 4, save_steps: 2, learning_rate: 0.05, optim: sgd}
