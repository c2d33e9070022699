"""The paper's optimiser, and the likelihoods that it works on."""
