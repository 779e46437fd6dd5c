"""The search page's files."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

_WEB_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
# Trusted Types makes the browser itself refuse any string that would be read as markup.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)

router = APIRouter()


@router.get("/", include_in_schema=False)
async def page() -> Response:
    return await web_file("index.html")


@router.get("/web/{name:path}", include_in_schema=False)
async def web_file(name: str) -> Response:
    if name not in _web_files():
        raise HTTPException(404, "There is no such file.")
    headers = {"Content-Security-Policy": _POLICY, "Cache-Control": "no-cache"}
    return Response(_web_files()[name], headers=headers, media_type=_WEB_TYPES[Path(name).suffix])


@cache
def _web_files() -> dict[str, bytes]:
    """Read once, so that no path from a request reaches the disk."""
    folder = Path(__file__).parent.parent / "web"
    paths = (path for path in folder.rglob("*") if path.suffix in _WEB_TYPES)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
