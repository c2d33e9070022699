"""The effect of one variable on another: roles from knowledge, one estimator, and then words."""
