"""Converting a model: from the authors' release, or to another encoder."""
