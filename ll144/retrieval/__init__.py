"""Audits ranking and vector-search tools, treating the top k of each query as the selected.

Start with `run`, which carries out a `request`. `ranking_tables` reads rankings from tables;
`embedded` reads vectors or texts, and `search` ranks them. `outcomes` computes the impact ratios of
a cut, `coverage`, `distributions` and `geometry` the diagnostics, and `alternatives` the what-ifs.
`report` puts the results into words, and `evidence` hands stored results to the main audit and the
warranty.
"""
