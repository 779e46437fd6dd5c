"""What is told of a publication's drawings."""

from plugin_api.api.search import Model


class Sheet(Model):
    number: int
    """From 1."""
    figures: list[str]
    """Those that are known to be on it, such as "2A". There may be others."""


class SheetList(Model):
    sheets: list[Sheet]
