"""`ll144 audit`."""
