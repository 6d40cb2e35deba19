"""The stage `suite`: it proposes a set of landscapes, and measures the suite that is shipped."""
