"""A file as a route's reply."""

from typing import Any
from urllib.parse import quote

from fastapi import Response

from plugin_api.reports.files import MEDIA_TYPES, File


def download(file: File) -> Response:
    plain = file.name.encode("ascii", "replace").decode().replace("?", "_")
    disposition = f'attachment; filename="{plain}"'
    if plain != file.name:
        disposition += f"; filename*=UTF-8''{quote(file.name)}"
    return Response(file.content, headers={"Content-Disposition": disposition}, media_type=file.media_type)


def downloads(*extensions: str) -> dict[str, Any]:
    """How a route declares that its reply is a file of one of these kinds."""
    content: dict[str, Any] = {MEDIA_TYPES[extension].partition(";")[0]: {} for extension in extensions}
    return {"response_class": Response, "responses": {200: {"content": content}}}
