"""Genetic programming and MAP-Elites, under the `paper` and `confirmed` protocols."""
