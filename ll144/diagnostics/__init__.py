"""The appendix's analyses of what lies behind the ratios.

`counting` takes the extra counts from the rows, `analysis` computes from them, and `report` shows
the results. The three name their modules after the same topics.
"""
