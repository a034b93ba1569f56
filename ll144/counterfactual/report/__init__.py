"""Counterfactual results as blocks, for the appendix and the terminal."""
