"""Training the Shakespeare stylers."""
