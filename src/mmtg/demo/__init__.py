"""The web demo. It needs the extra `demo`."""
