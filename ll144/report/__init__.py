"""Builds the audit's documents from its results. Nothing here computes a statistic.

Start with `summary` (public) or `appendix` (confidential). Each builds a `Document` of blocks for
`ll144.render` to draw, and gets its sentences from `words.Words`. `workpapers` builds the Excel
workbook, and `output_folder` writes the finished files.
"""
