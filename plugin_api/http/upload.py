"""The route that turns a claim's file into text."""

from typing import Annotated

from pydantic import Base64Bytes, Field

from plugin_api.api.search import Model, Request
from plugin_api.http.routes import Routes
from plugin_api.typed_files import claim_text

router = Routes()


class ClaimFile(Request):
    file: Annotated[Base64Bytes, Field(description="Plain text, PDF or Word, in Base64.")]
    name: Annotated[str, Field(max_length=255, description="What to call it in an error.")] = "The file"


class ClaimText(Model):
    text: str
    warnings: Annotated[list[str], Field(description="What could not be read, or was left out.")]


@router.post("/v1/claim-text", tags=["search"])
def read_claim_file(body: ClaimFile) -> ClaimText:
    """The text of a file with claims or a disclosure. It is read in memory, and nothing is stored."""
    text, warnings = claim_text(body.file, body.name)
    return ClaimText(text=text, warnings=warnings)
