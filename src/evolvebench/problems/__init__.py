"""Functions to minimise: formulas, CEC2005 and the `ioh` suites."""
