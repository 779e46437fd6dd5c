"""The `claimrank` command. Command modules import what is slow inside their functions."""

import atexit
import gc
import io
import os
import sys

import typer

from indexer.errors import IndexerError, InputError, describe_invalid
from plugin_api.cli import (
    chart,
    classes,
    classify,
    evaluate,
    fetching,
    fields,
    loading,
    matters,
    migrate,
    records,
    search,
    serve,
    train,
    watch,
)
from reranker.errors import RerankerError

app = typer.Typer(
    help="Find the earlier documents most likely to disclose a patent claim.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for commands in (
    loading,
    fetching,
    watch,
    search,
    chart,
    matters,
    records,
    fields,
    migrate,
    serve,
    train,
    evaluate,
    classify,
    classes,
):
    commands.register(app)


def main() -> None:
    # Looking for cycles during the imports and at exit would take a sixth of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # A plugin of pydantic that logs what it validates would see the claims.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    from pydantic import ValidationError

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A pipe's encoding may lack a patent's letters.
    try:
        app()
    except ValidationError as error:
        _fail(describe_invalid(error.errors()), 2)
    except InputError as error:
        _fail(str(error), 2)
    except (IndexerError, RerankerError, OSError) as error:
        _fail(str(error), 1)


def _fail(message: str, status: int) -> None:
    print(f"claimrank: {message}", file=sys.stderr)
    sys.exit(status)
