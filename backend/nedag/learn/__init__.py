"""From a dataset and knowledge to a graph with amplitudes and lengthscales."""
