"""Tests a vendor's contractual warranty that the tool's impact ratios stay at or above a floor.

`counting` counts the people whom the clause covers, `analysis` decides whether it is met, and
`report` puts the verdict into words. The terms are in `config.warranty`.
Start with `analysis/verdict.py`.
"""
