"""From passages to candidates.

`views` extracts and caches views, and `analysis` has them grouped and judged offline. `reading` puts them before a
stronger reader, whose `opinions` outrank that. `ranking` weighs the changes against what the user said, and `weekly`
offers a few. `subject` follows one named subject. `pipeline` runs the stages in order.
"""
