"""The additive Gaussian process: bases, moments and likelihoods."""
