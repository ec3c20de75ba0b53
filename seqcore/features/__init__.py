"""Attributes of characters and words, and the templates that combine them into features."""
