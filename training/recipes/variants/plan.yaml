# The Plan baseline: from the topic a keyword for each line, and then the lines.
base: gpt2.yaml
model: {baseline: plan}
