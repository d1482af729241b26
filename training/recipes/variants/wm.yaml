# The WM baseline: the topic, and a working memory of the lines so far.
base: gpt2.yaml
model: {baseline: wm}
