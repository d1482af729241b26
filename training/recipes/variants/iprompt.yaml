# The iPrompt baseline: the GPT-2 baseline, searching by line for those from which the topic is likeliest.
base: gpt2.yaml
generation: {search: line, candidates: 8, beginnings: 2, score_weights: {inverse_prompt: 1.0}}
