"""Training the poet: its two phases, its trainer, its losses and its optimizer."""
