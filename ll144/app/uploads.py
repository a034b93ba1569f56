"""The files that came with the request."""

from flask import request
from werkzeug.datastructures import FileStorage


def chosen_files() -> list[FileStorage]:
    """Those that the user chose. With none chosen, a browser sends one that has no name."""
    return [upload for upload in request.files.getlist("files") if upload.filename]
