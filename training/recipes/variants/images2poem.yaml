# The Images2Poem baseline, as the authors built it: the mean picture, no topic and a plain language-model loss.
base: full.yaml
model: {inputs: [image], average_steps: true}
processor: {topic_prompt: null}
levels: {0: [5]}
curriculum: {kl_weight: 0}
