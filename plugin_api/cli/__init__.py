"""The `claimrank` command: its table of commands, and how it ends."""

import atexit
import gc
import io
import os
import sys

from pydantic import ValidationError

from indexer.errors import IndexerError, InputError, describe_invalid
from plugin_api.actor import COMMAND, acting_as
from plugin_api.cli.lazy import Commands, Listed, lazy_app
from reranker.errors import RerankerError

MATTERS: Commands = {
    "new": Listed("whole_matter:new", "Start a matter."),
    "set": Listed("matter_work:set_", "Set its claim, date and other facts."),
    "show": Listed("whole_matter:show", "Print its facts, searches, marks and new hits."),
    "mark": Listed("matter_work:mark", "Mark documents as relevant or seen."),
    "finding": Listed("matter_work:finding", "Record a finding on one element in one document."),
    "confirm": Listed("matter_work:confirm", "Make an assistant's suggestions your own."),
    "reject": Listed("matter_work:reject", "Delete an assistant's suggestions."),
    "watch": Listed("matter_work:watch", "Choose the searches that `claimrank watch` runs."),
    "export": Listed("matter_work:export", "Write its report."),
    "rename": Listed("matter_work:rename", "Give it another name."),
    "save": Listed("whole_matter:save", "Save it to a file."),
    "open": Listed("whole_matter:open_", "Make a new matter from a saved file."),
    "give": Listed("users:give", "Give it to a new owner."),
    "members": Listed("users:members_", "Add or remove its members."),
    "erase": Listed("matter_work:erase", "Erase searches or earlier wordings for good."),
    "delete": Listed("matters:delete", "Erase it for good."),
}
USERS: Commands = {
    "add": Listed("users:add", "Add a person, and print their key."),
    "new-key": Listed("users:new_key", "Replace a person's key."),
    "remove": Listed("users:remove", "Remove a person."),
}
TRAIN: Commands = {
    "reranker": Listed("train:reranker", "Fine-tune the reranker."),
    "classifier": Listed("train:classifier", "Fine-tune the subclass classifier."),
    "fusion": Listed("fusion:fusion", "Fit the weights of the default order."),
}
COMMANDS: Commands = {
    "index": Listed("loading:index", "Load patents and other literature."),
    "fetch": Listed("fetching:fetch", "Download and index an office's publications."),
    "embed": Listed("embedding:embed", "Make the vectors that are missing or outdated."),
    "watch": Listed("watch:watch", "Print the new hits of the watched searches."),
    "search": Listed("search:search", "Search for a claim, or by keywords."),
    "terms": Listed("terms:terms", "Suggest other wordings of a phrase."),
    "chart": Listed("chart:chart", "Chart a claim's elements against documents."),
    "show": Listed("records:show", "Print one stored publication."),
    "status": Listed("status:status", "Show what the store holds."),
    "export": Listed("records:export", "Write every record as JSON Lines."),
    "delete": Listed("records:delete", "Remove publications from the store."),
    "fields": Listed("fields:fields", "Propose a field map for an index of your own."),
    "migrate": Listed("migrate:migrate", "Bring a store to the current format."),
    "serve": Listed("serve:serve", "Serve the search page and the APIs."),
    "mcp": Listed("assistant:mcp", "Let an AI assistant search, as an MCP server."),
    "eval": Listed("evaluate:evaluate", "Measure the search on judged topics."),
    "classify": Listed("classify:classify", "Suggest classes for a claim."),
    "classes": Listed("classes:classes", "Look classes up in the scheme."),
    "matters": Listed("matters:matters", "List all matters, or work on one.", MATTERS),
    "users": Listed("users:users", "List the people who may sign in, or change them.", USERS),
    "train": Listed("train:train", "Fine-tune a model on the store's patents.", TRAIN),
}


def claimrank() -> None:
    """Find the earlier documents most likely to disclose a patent claim."""


app = lazy_app("claimrank", claimrank, COMMANDS)


def main() -> None:
    # Looking for cycles during the imports and at exit would take a quarter of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # A plugin of pydantic that logs what it validates would see the claims.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Kubernetes sets this for a service named claimrank. It is that service's address, and not our port.
    if os.environ.get("CLAIMRANK_PORT", "").startswith("tcp://"):
        del os.environ["CLAIMRANK_PORT"]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A pipe's encoding may lack a patent's letters.
    try:
        with acting_as(COMMAND):
            app()
    except ValidationError as error:
        _fail(describe_invalid(error.errors()), 2)
    except InputError as error:
        _fail(str(error), 2)
    except (IndexerError, RerankerError, OSError) as error:
        _fail(str(error), 1)


def _fail(message: str, status: int) -> None:
    from plugin_api.reports.inert import inert_lines

    print(inert_lines(f"claimrank: {message}"), file=sys.stderr)
    sys.exit(status)
