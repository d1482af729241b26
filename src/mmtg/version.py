"""The release, in a module of its own, which the build and every layer can read."""

__version__ = "0.1.0"
