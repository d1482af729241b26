"""Assembling an untrained model: its decoder, vocabulary, token table and prosody."""
