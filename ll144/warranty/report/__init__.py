"""Builds the warranty's documents: the verdict, the contract review and the notice of breach.

Start with `verdict_page`.
"""
