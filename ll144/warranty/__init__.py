"""The vendor's warranty.

`counting` counts the people whom the clause covers, `analysis` decides whether it is met, and
`report` puts the verdict into words. The terms are in `config.warranty`.
"""
