"""The matters that an assistant may use: those named at its start, and those that it has made since.

It does not get its own back after a restart. By then a person may have added secrets to them, and the next
assistant may be another vendor's.
"""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from indexer.errors import NotFoundError
from plugin_api.matter_calls import MatterCalls
from plugin_api.matters import database

MatterId = Annotated[str, Field(max_length=500, description="The matter's id.")]


class Reach:
    def __init__(self, matters: MatterCalls, named: Sequence[str]) -> None:
        known = list(map(database.id_in, named))
        open_to_user = [one.matter for one in matters.list(known=known)] if named else []
        self.ids = [database.find(typed, open_to_user) for typed in named]

    def find(self, typed: str) -> str:
        """The answer is the same for another's matter as for none."""
        try:
            return database.find(typed, self.ids)
        except NotFoundError:
            raise NotFoundError(
                "You can use no matter with this id. `list_matters` gives yours. For another, even one that "
                "you made before a restart, the person must start `claimrank mcp` with `--matter ID`."
            ) from None
