# e_k multiplies the tokens in equation 9.
base: paper.yaml
model: {combination: multiply}
