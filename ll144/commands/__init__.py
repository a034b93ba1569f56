"""The work behind each command, in one module or folder apiece. Start with `audit/`.

Each takes values and returns values, so that any front end can call it. It may read and write
files, and it reports progress through callbacks. It never prints, prompts or exits. A `printed_`
function returns the blocks or lines for a front end to show.
"""
