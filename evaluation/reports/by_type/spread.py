"""How far assessors are apart on labels, which have no standard deviation."""

import pandas as pd


def differing_pairs(given: pd.DataFrame, by: list[str]) -> pd.Series:
    """In each group of ratings, the share of pairs whose labels differ. NaN for a lone rating."""
    same = given.assign(labels=given["data"].map(tuple)).groupby([*by, "labels"]).size()
    sizes = same.groupby(by).sum()
    return 1 - (same * (same - 1)).groupby(by).sum() / (sizes * (sizes - 1)).where(sizes > 1)
