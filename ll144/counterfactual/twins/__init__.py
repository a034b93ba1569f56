"""Builds a kit of matched twins and controls from the user's résumés.

Start with `assembly.make_kit`. `resumes` reads the files, `originals` replaces each real identity
with a pseudonym, `swaps` makes each group's edits as `catalog` defines them, `drafts` plans one
résumé's twins and controls, and `files` gives the kit's files.
"""
