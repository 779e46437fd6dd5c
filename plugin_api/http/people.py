"""The route that tells a caller who they are."""

from fastapi import Request

from plugin_api import people
from plugin_api.actor import current_actor
from plugin_api.api.search import Model
from plugin_api.http.fetch import refusal
from plugin_api.http.routes import Routes

router = Routes(tags=["matters"])


class Me(Model):
    name: str | None
    """Null for a caller who has not signed in as a person."""
    has_people: bool
    colleagues: list[str]
    """For a person: everyone else, any of whom can be made a member."""
    may_fetch: bool
    """Whether `POST /v1/fetch` is switched on."""


@router.post("/v1/me")
def who_am_i(request: Request) -> Me:
    """The person whom the key or the proxy names."""
    name, everyone = current_actor().person, people.names()
    colleagues = [other for other in everyone if name and other != name]
    return Me(name=name, has_people=bool(everyone), colleagues=colleagues, may_fetch=not refusal(request))
