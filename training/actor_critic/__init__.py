"""The actor-critic stage and its discriminators."""
