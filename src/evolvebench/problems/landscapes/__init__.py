"""Landscapes: well-posed problems with a known optimum and instances, built from named blocks."""
