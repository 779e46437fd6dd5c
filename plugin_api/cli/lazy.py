"""Makes a command from its function when it is called, so that no command waits for another's imports."""

import inspect
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from pkgutil import resolve_name
from typing import Any, NamedTuple

import typer
from typer.core import TyperCommand, TyperGroup

from indexer.errors import InputError

_UNDECODED = re.compile("[\udc80-\udcff]")
"""What Python makes of a byte that the terminal's encoding lacks."""

Commands = Mapping[str, "Listed"]


class Listed(NamedTuple):
    """What is known of a command without importing it."""

    function: str
    """As module:name, within this package."""
    summary: str
    """Its line in the list of commands. Its own help is the function's docstring."""
    subcommands: Commands | None = None


def lazy_app(name: str, function: Callable[..., None], subcommands: Commands | None) -> typer.Typer:
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    if subcommands:
        # A function without parameters only lends its docstring to the group.
        runs_alone = bool(inspect.signature(function).parameters)
        group = _lazy_group(subcommands)
        app.callback(cls=group, invoke_without_command=runs_alone, no_args_is_help=not runs_alone)(function)
    else:
        app.command(name)(_with_groups_spread(function))
    return app


def _lazy_group(listed: Commands) -> type[TyperGroup]:
    # Enough to list the commands, and to suggest one for a misspelt name.
    stand_ins = [TyperCommand(name, short_help=command.summary) for name, command in listed.items()]

    class LazyGroup(TyperGroup):
        def __init__(self, commands: object, **settings: Any) -> None:
            super().__init__(commands=stand_ins, **settings)

        def format_commands(self, ctx: Any, formatter: Any) -> None:
            TyperGroup(commands=stand_ins).format_commands(ctx, formatter)

        def get_command(self, ctx: Any, cmd_name: str) -> Any:
            if cmd_name not in listed:
                return None
            place, summary, subcommands = listed[cmd_name]
            function = resolve_name(f"plugin_api.cli.{place}")
            command = typer.main.get_command(lazy_app(cmd_name, function, subcommands))
            command.name, command.short_help = cmd_name, summary
            return command

    return LazyGroup


def _with_groups_spread(function: Callable[..., None]) -> Callable[..., None]:
    """A parameter whose type is a dataclass is a group of options: one option for each of its fields.

    Typer sees the single options, and the function gets them gathered in their dataclass.
    """
    groups: dict[str, Any] = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(function).parameters.items():
        if is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            parameters += inspect.signature(groups[name]).parameters.values()
        else:
            parameters.append(parameter)

    def command(**given: Any) -> None:
        _refuse_undecoded(given)
        gathered = {
            name: group(**{field.name: given.pop(field.name) for field in fields(group)})
            for name, group in groups.items()
        }
        function(**given, **gathered)

    command.__doc__ = function.__doc__
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    by_name = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    command.__signature__ = inspect.Signature(by_name)  # type: ignore[attr-defined]
    return command


def _refuse_undecoded(given: Mapping[str, Any]) -> None:
    """The byte may be the µ of µm, so it is not just dropped. A file's name may have any bytes."""
    for name, value in given.items():
        for text in value if isinstance(value, list | tuple) else [value]:
            if isinstance(text, str) and (byte := _UNDECODED.search(text)) and not os.path.lexists(text):
                raise InputError(
                    f"{name.replace('_', '-')}, character {byte.start() + 1}: this byte is no UTF-8. "
                    "Set the terminal to UTF-8, or convert the text to it."
                )
