"""The frozen values that pass between intake, analysis and the reports.

Start with `Results` in `audit.py`, which is what `results.json` holds. `tally.py` has the counts
that it is computed from, and `impact.py` its tables.
"""
