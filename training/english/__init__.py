"""The English poet: its tables, its examples and its training."""
