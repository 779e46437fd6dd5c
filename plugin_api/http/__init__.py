"""The HTTP service."""

from plugin_api.http.app import create_app
from plugin_api.http.settings import ServerSettings

__all__ = ["ServerSettings", "create_app"]
