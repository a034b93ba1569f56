"""A ranking's audit as blocks, for the appendix, its own PDF and the terminal."""
