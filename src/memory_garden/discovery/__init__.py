"""From passages to candidates.

`snapshots` extracts and caches stances, `analysis` has them grouped and judged, `ranking` weighs the findings against
what the user said, and `weekly` offers a few. `trace` does the same for one named subject. `finder` runs them in order.
"""
