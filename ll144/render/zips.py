"""Packs files into a zip archive, which is also what a Word file is."""

import zipfile
from collections.abc import Mapping
from io import BytesIO


def zipped(files: Mapping[str, bytes], *, word: bool = False, level: int | None = None) -> bytes:
    """A zip archive with no dates in it, so that the same files give the same bytes.

    A `word` file names the same host system wherever it is made. `level` is zlib's.
    """
    with zipfile.ZipFile(content := BytesIO(), "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            if word:
                entry.create_system = 0
            else:
                entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, level)
    return content.getvalue()
