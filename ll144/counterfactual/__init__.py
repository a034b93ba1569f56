"""Counterfactual tests: change only the identity on a résumé, and see whether the score moves.

`twins` builds a `kit` of matched résumés (twins) and controls. `runner` sends it to one of the
`scorers` and records each call in a `log`. `kit_scores` reads a kit's scores, and `score_table`
reads scores collected elsewhere. `controls` checks that the test could have seen an effect,
`effects` computes the effects and verdicts, and `report` puts them into words. `evidence` loads
stored analyses for the audit's appendix.
"""
