# The I2P-GAN baseline's generator: two lines for each picture, written apart. i2p-gan.actor-critic.yaml follows it.
base: full.yaml
model: {inputs: [image]}
processor: {topic_prompt: null, max_steps: 1}
window_lines: 2
levels: {0: [5]}
curriculum: {kl_weight: 0}
