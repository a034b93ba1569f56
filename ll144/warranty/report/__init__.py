"""The warranty on paper: its verdict, the review of the contract, and a notice of breach."""
