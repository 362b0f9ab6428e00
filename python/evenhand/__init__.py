"""Measure bias in a dataset, judge it against thresholds, and rebalance it.

Data is a path, a list of paths, a pandas, Polars or Spark frame, a DuckDB relation, or anything
with ``__arrow_c_stream__``. Keywords are the command's options, with underscores. One that takes
``COL=VALUE`` takes a dict, as in ``bands={"age": [25, 45]}``.

Bad options and bad data raise ValueError, and files that cannot be opened raise OSError.
"""

from ._api import Rebalanced, audit, compare, load, rebalance, scan
from ._native import VERSION as __version__
from ._report import Report

__all__ = ["Rebalanced", "Report", "__version__", "audit", "compare", "load", "rebalance", "scan"]
