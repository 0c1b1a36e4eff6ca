"""Sending a student's stored file to a browser, a piece at a time."""

import posixpath
from tempfile import TemporaryFile

from flask import abort, request, send_file
from werkzeug import Response

from ..gradebook.store.answers import stored_part
from ..gradebook.store.attempts import Attempt, all_files
from ..gradebook.store.previews import preview_of
from ..gradebook.store.stored_files import blob_pieces
from ..intake.listing import plain_name
from ..reading.documents import OTHER, PDF, SUFFIXES, is_pdf
from .labels import file_labels
from .site import book


def send_own_file(attempt: Attempt, place: int, for_marker: bool) -> Response:
    """Send a file by its place among an attempt's. Only a PDF is shown, and not downloaded."""
    files = all_files(book(), attempt)
    if place >= len(files):
        abort(404)
    path = list(files)[place]
    name = file_labels(files)[path] if for_marker else path
    return _send(
        files[path], name, PDF if is_pdf(next(blob_pieces(book(), files[path]), b"")) else OTHER
    )


def send_part(attempt: int, question: str, position: int) -> Response:
    """Send the picture or the document that is one part of an answer."""
    part = stored_part(book(), attempt, question, position) or abort(404)
    name = question + (".md" if part.is_typed else posixpath.splitext(part.file)[1][:6])
    return send_document(part.content, name, OTHER if part.html else part.kind)


def send_document(blob: str, name: str, kind: str) -> Response:
    """Send a file of an answer. A picture goes as its preview, unless `?original` is asked for."""
    if "original" in request.args:
        return _send(blob, name, OTHER)
    if preview := preview_of(book(), blob):
        name = posixpath.splitext(name)[0] + SUFFIXES[preview.kind]
        return _send(preview.blob, name, preview.kind)
    return _send(blob, name, kind)


def _send(blob: str, name: str, kind: str) -> Response:
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    file.writelines(blob_pieces(book(), blob))
    file.seek(0)
    return send_file(file, kind, as_attachment=kind == OTHER, download_name=plain_name(name))
