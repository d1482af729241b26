# The levelled dataset alone.
base: full.yaml
imagined: false
