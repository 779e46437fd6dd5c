"""Prints the API's OpenAPI schema, from which `make lint` makes the page's types."""

import json

from pydantic import create_model

from plugin_api import Searcher
from plugin_api.api.matters import SERVER_ENTRIES, USER_ENTRIES
from plugin_api.http.app import create_app

app = create_app(Searcher())
kinds = USER_ENTRIES | SERVER_ENTRIES
Values = create_model("Values", **{kind: (value, ...) for kind, (_, value) in kinds.items()})


@app.post("/entry-values")
def entry_values(body: Values):
    """The real routes take any JSON as the value of a matter's entry. This one gives each kind's type."""


print(json.dumps(app.openapi()))
