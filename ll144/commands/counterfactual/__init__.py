"""`ll144 counterfactual`: tests a scorer on résumés that differ only in identity (twins).

Start with `make`, which builds a kit of twins. `run` scores it, and `analyze` compares the scores.
"""
