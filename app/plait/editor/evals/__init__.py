"""The Evals tab: running an eval, and its results as a grid and a chart."""
