"""Turns counterfactual results into report blocks, for the appendix and the terminal.

Start with `analysis`, which lays out one test. `appendix` wraps the tests in a section.
"""
