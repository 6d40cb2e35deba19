"""The figures that the GP paper prints."""

from importlib.resources import files

import pandas as pd


def published() -> pd.DataFrame:
    """Tables II to V."""
    with (files(__package__) / "data/published_tables.csv").open("rb") as file:
        return pd.read_csv(file)
