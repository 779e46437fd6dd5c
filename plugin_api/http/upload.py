"""The route that turns a claim's file into text."""

from typing import Annotated

from fastapi import Depends
from pydantic import Base64Bytes, Field

from indexer.errors import InputError
from plugin_api.api.search import MAX_CLAIM_CHARACTERS, Model, Request
from plugin_api.http.job import Job, job_without_model
from plugin_api.http.routes import Routes
from plugin_api.typed_files import claim_text

router = Routes()

BYTES_A_SECOND = 10_000_000


class ClaimFile(Request):
    file: Annotated[Base64Bytes, Field(description="Plain text, PDF or Word, in Base64.")]
    name: Annotated[str, Field(max_length=255, description="What to call it in an error.")] = "The file"


class ClaimText(Model):
    text: str
    warnings: Annotated[list[str], Field(description="What could not be read, or was left out.")]


@router.post("/v1/claim-text", tags=["search"])
async def read_claim_file(body: ClaimFile, job: Annotated[Job, Depends(job_without_model)]) -> ClaimText:
    """The text of a file with claims or a disclosure. It is read in memory, and nothing is stored."""
    job.admit_seconds(1 + len(body.file) / BYTES_A_SECOND)
    text, warnings = await job.in_thread(lambda: claim_text(body.file, body.name))
    if len(text) > MAX_CLAIM_CHARACTERS:
        raise InputError(
            f"{body.name} has {len(text):,} characters; the limit for a claim is {MAX_CLAIM_CHARACTERS:,}. "
            "Give only the claims, or the part that tells of the invention."
        )
    return ClaimText(text=text, warnings=warnings)
