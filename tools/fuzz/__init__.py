"""A seeded fuzzer for ll144's readers. See `python -m tools.fuzz --help`."""
