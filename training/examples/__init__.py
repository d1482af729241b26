"""What the poet learns from: pieces of a corpus, imagined experiences, plans, and their order."""
