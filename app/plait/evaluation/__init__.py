"""Evals: a workflow or a skill, run over a data set and scored. docs/evals.md describes them."""
