"""Learn from corrections, one sentence at a time or by retraining."""
