"""The models: how each algorithm scores a sentence, and how a model is saved and loaded."""
