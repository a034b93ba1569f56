"""A folder of vendors' published audits: each document, and beside it what was read from it.

Listing the folder loads no reader, so that the home page stays quick.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import IO, TYPE_CHECKING

from ll144.commands.workspace.folders import Workspace, safe_name, unused, write_atomically, writing
from ll144.errors import InputError, newer_format
from ll144.file_types import is_pdf

if TYPE_CHECKING:
    from ll144.commands.check.transcript import Transcript

MARKER = "published-audits.json"
_FORMAT, _VERSION = "ll144-published-audits", 1
_DOCUMENTS, _TRANSCRIPTS = "documents", "transcripts"
_PICTURE_WIDTH = 1300


@dataclass(frozen=True)
class VendorAudits:
    workspace: Workspace
    folder: Path

    @classmethod
    def start(cls, workspace: Workspace, name: str) -> "VendorAudits":
        folder = unused(workspace.root / name)
        marker = json.dumps({"format": _FORMAT, "version": _VERSION})
        write_atomically(workspace.inside(folder / MARKER), f"{marker}\n".encode())
        return cls(workspace, folder)

    def check_version(self) -> None:
        _refuse_newer(self.folder / MARKER)

    def documents(self) -> list[Path]:
        paths = self.workspace.inside(self.folder / _DOCUMENTS).glob("[!.~]*")
        held = (path for path in paths if self.workspace.holds(path) and path.is_file())
        return sorted(held, key=lambda path: path.name.casefold())

    def add(self, name: str, content: IO[bytes]) -> None:
        """Copy a document in. One that is there already, as after a double click, is kept once."""
        from ll144.commands.check.document import LARGEST_DOCUMENT

        name = safe_name(PureWindowsPath(name).name) or "audit"
        if len(data := content.read(LARGEST_DOCUMENT + 1)) > LARGEST_DOCUMENT:
            raise InputError(f"{name} is over 100 MB, which no published audit is.")
        path = self.workspace.inside(self.folder / _DOCUMENTS / name)
        if not (path.is_file() and path.read_bytes() == data):
            write_atomically(unused(path), data)

    def remove(self, document: Path) -> None:
        """Its transcript stays, so that a restored document has its corrections."""
        self.workspace.move_to_bin(document)

    def _stored(self, document: Path) -> Path:
        return self.workspace.inside(self.folder / _TRANSCRIPTS / f"{document.name}.json")

    def changed(self) -> float:
        paths = [self.folder / MARKER, *self.documents(), *map(self._stored, self.documents())]
        return max(path.stat().st_mtime for path in paths if path.exists())

    def version(self) -> str:
        """Differs whenever a document or a transcript has changed."""
        paths = [*self.documents(), *map(self._stored, self.documents())]
        return repr([(path.name, path.stat().st_mtime_ns) for path in paths if path.exists()])

    def is_confirmed(self, document: Path) -> bool:
        with suppress(OSError, ValueError, LookupError, TypeError):
            return json.loads(self._stored(document).read_bytes())["confirmed"] is True
        return False

    def saved(self, document: Path) -> "Transcript | None":
        """What a person has saved of this very document, and not of an earlier one of its name."""
        from ll144.commands.check.transcript import Transcript
        from ll144.report.output_folder import sha256

        if not (path := self._stored(document)).is_file():
            return None
        _refuse_newer(path)
        try:
            transcript = Transcript.model_validate_json(path.read_bytes())
        except (OSError, ValueError):
            raise InputError(
                f"What was saved of {document.name} is damaged. Delete {path.name} from the folder "
                f"“{_TRANSCRIPTS}” in “{self.folder.name}”, and the document is read again."
            ) from None
        return transcript if transcript.sha256 == sha256(document) else None

    def save(self, document: Path, transcript: "Transcript") -> None:
        path = self._stored(document)
        if path.is_file() and not self.saved(document):
            self.workspace.copy_to_bin(path)
        with writing(path):
            write_atomically(path, transcript.to_json().encode())


def _refuse_newer(path: Path) -> None:
    version = None
    with suppress(OSError, ValueError, LookupError, TypeError):
        version = json.loads(path.read_bytes())["version"]
    if isinstance(version, int) and version > _VERSION:
        raise InputError(newer_format(Path(path.name), version, _VERSION))


def page_picture(document: Path, number: int) -> bytes:
    """A PNG of one page of a PDF, or of a document that is itself a picture."""
    import pypdfium2
    from PIL import Image

    content, png = document.read_bytes(), BytesIO()
    try:
        if is_pdf(content):
            with pypdfium2.PdfDocument(content) as pdf:
                page = pdf[number - 1]
                scale = min(
                    _PICTURE_WIDTH / page.get_width(), 8 * _PICTURE_WIDTH / page.get_height()
                )
                page.render(scale).to_pil().save(png, "PNG", compress_level=3)
        else:
            with Image.open(BytesIO(content)) as picture:
                picture.thumbnail((_PICTURE_WIDTH, 8 * _PICTURE_WIDTH))
                picture.convert("RGB").save(png, "PNG", compress_level=3)
    except (pypdfium2.PdfiumError, Image.DecompressionBombError, OSError, ValueError):
        raise InputError(f"Page {number} of {document.name} cannot be drawn.") from None
    return png.getvalue()
