"""From passages to candidates.

`views` extracts and caches views, `analysis` has them grouped and judged, `ranking` weighs the findings against what the
user said, and `weekly` offers a few. `trace` does the same for one named subject. `finder` runs them in order.
"""
