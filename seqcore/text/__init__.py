"""Sentences, words and characters, and the rules for word and sentence boundaries."""
