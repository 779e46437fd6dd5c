"""What the environment can set: each field is read from CLAIMRANK_<FIELD>."""

from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CLAIMRANK_", env_ignore_empty=True, hide_input_in_errors=True)

    store: str = Field(default_factory=lambda: str(user_data_path("claimrank") / "store"), repr=False)
    """A folder for the embedded store, or the URL of a cluster."""
    store_api_key: SecretStr | None = None
    store_user: str | None = None
    store_password: SecretStr | None = None
    store_ca: Path | None = None

    model: str | None = None
    """A trained model's folder or a hub name; the shipped reranker if unset."""
    classifier: str | None = None
    """A trained classifier's folder; the shipped one if unset."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    cache: Path = Field(default_factory=lambda: user_cache_path("claimrank"))
    """Where exported models are kept."""
