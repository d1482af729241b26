"""The plain style: its corpus, the tables that are learnt from it, and its examples."""
