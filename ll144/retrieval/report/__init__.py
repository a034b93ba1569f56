"""Turns a ranking's audit into report blocks, for the appendix, its own PDF and the terminal.

Start with `appendix`, which puts the other modules' parts in order.
"""
