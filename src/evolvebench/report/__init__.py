"""Tables, figures, exports and the HTML report."""
