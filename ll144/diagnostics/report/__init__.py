"""Builds the appendix's diagnostics sections, a module for each topic. Start with `appendix`."""
