"""Distances, win rates, landscape features and statistics."""
