# The topic acts through its channel alone.
base: full.yaml
processor: {topic_prompt: null}
