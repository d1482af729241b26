# e_k multiplies the tokens in equation 9.
base: full.yaml
model: {combination: multiply}
