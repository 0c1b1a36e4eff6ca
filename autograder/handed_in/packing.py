"""The zip that a student uploads."""

import json

from ..files import Files, digest, digests, zip_bytes

MANIFEST = "ltgrade-submission.json"
MANIFEST_VERSION = 1


def checksum(files: Files) -> str:
    """Return twelve hex digits for the names and contents of all files but the manifest."""
    return digest(_without_manifest(files))[:12]


def pack(assignment: str, main: str, files: Files) -> bytes:
    """Zip the files with their manifest. The same files give the same bytes on any machine."""
    manifest = {
        "version": MANIFEST_VERSION,
        "assignment": assignment,
        "main": main,
        "files": digests(_without_manifest(files)),
        "checksum": checksum(files),
    }
    return zip_bytes({**files, MANIFEST: (json.dumps(manifest, indent=2) + "\n").encode()})


def _without_manifest(files: Files) -> Files:
    return {path: content for path, content in files.items() if path != MANIFEST}
