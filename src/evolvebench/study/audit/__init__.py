"""The paper protocol's functions, and the standard ones, on seeds that no search saw."""
