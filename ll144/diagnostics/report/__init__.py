"""The diagnostics as blocks of the appendix, a module for each topic."""
