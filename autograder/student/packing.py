"""The zip that a student uploads."""

import hashlib
import io
import json
import zipfile

MANIFEST = "ltgrade-submission.json"

_VERSION = 1


def checksum(files: dict[str, bytes]) -> str:
    """Twelve hex digits that stand for the names and contents of all files but the manifest."""
    return hashlib.sha256(json.dumps(_digests(files)).encode()).hexdigest()[:12]


def pack(assignment: str, main: str, files: dict[str, bytes]) -> bytes:
    """The same files give the same bytes on any machine: no dates, and no compressor's whims."""
    manifest = {
        "version": _VERSION,
        "assignment": assignment,
        "main": main,
        "files": _digests(files),
        "checksum": checksum(files),
    }
    contents = {**files, MANIFEST: (json.dumps(manifest, indent=2) + "\n").encode()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(contents):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, contents[name])
    return buffer.getvalue()


def _digests(files: dict[str, bytes]) -> dict[str, str]:
    names = sorted(files.keys() - {MANIFEST})
    return {name: hashlib.sha256(files[name]).hexdigest() for name in names}
