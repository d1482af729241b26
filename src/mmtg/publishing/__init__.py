"""Publishing: a model as a folder that stands alone, its card, a Space, and the Hub."""
