"""Train, calibrate and evaluate models, and fetch the corpora that they are trained on."""
