"""The jobs of `ll144 counterfactual`: make a kit, run a scorer on it, analyze the scores."""
