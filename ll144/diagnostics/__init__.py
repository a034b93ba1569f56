"""Explains what lies behind the impact ratios, for the confidential appendix.

`counting` takes the extra counts from the rows, `analysis` computes from them, and `report` shows
the results. All three name their modules by topic. Start with `analysis.diagnose`.
"""
