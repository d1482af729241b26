"""Example pictures, for the README and the demo."""
