"""Names the files that an audit or a register takes from another folder of the workspace.

Those outside the workspace are refused. These may still be another client's.
"""

from pathlib import Path

from pydantic import BaseModel

from ll144.commands.workspace.folders import Workspace
from ll144.config.outside_paths import OutsidePath, outside_paths

_NAMES = {
    "logo": "The logo",
    "signature": "The picture of the signature",
    "font": "The font",
    "bold_font": "The bold font",
    "templates": "The wording or the look",
    "categories": "A list of spellings",
    "summary": "An audit's summary",
    "warranty": "A warranty",
    "files": "A file of data",
    "file": "A file of data",
}


def outside_files(workspace: Workspace, folder: Path, settings: BaseModel) -> list[str]:
    """A sentence for each, given the settings of `folder`."""
    # The app writes only in the folder itself, whatever the settings say.
    read = (one for one in outside_paths(folder, settings) if not one.key.endswith(".out"))
    return [outside_file(workspace, one) for one in read]


def outside_file(workspace: Workspace, one: OutsidePath) -> str:
    name = _NAMES.get(one.key.rpartition(".")[2], "A file that the appendix uses")
    is_held = one.target.is_relative_to(workspace.root)
    place = one.target.relative_to(workspace.root) if is_held else one.target
    use = " It goes into documents that others will see." * one.is_published
    return f"{name} comes from another folder: {place}.{use} Check that it is the right one."
