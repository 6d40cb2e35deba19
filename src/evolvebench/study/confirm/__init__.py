"""Searches of the confirmed protocol for formulas."""
