"""What the environment can set: each field is read from CLAIMRANK_<FIELD>."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import AfterValidator, Field, SecretStr, ValidationInfo, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from indexer.stores import open_store
from indexer.stores.writing import Store
from plugin_api.context import check

if TYPE_CHECKING:
    from reranker.models.classifier import Classifier
    from reranker.models.embedder import Embedder
    from reranker.ranking.reranker import Reranker

Device = Literal["auto", "cpu", "cuda"]


def _usable_key(key: SecretStr, field: ValidationInfo) -> SecretStr:
    # A key read from a file ends in a line break, which no header can carry.
    if trimmed := key.get_secret_value().strip():
        return SecretStr(trimmed)
    raise ValueError(
        f"CLAIMRANK_{str(field.field_name).upper()} is set but empty. Give it a key, or unset it."
    )


Key = Annotated[SecretStr, AfterValidator(_usable_key)]


class FromEnvironment(BaseSettings):
    """What is given counts before the environment."""

    model_config = SettingsConfigDict(
        env_prefix="CLAIMRANK_", enable_decoding=False, hide_input_in_errors=True
    )

    @model_validator(mode="before")
    @classmethod
    def _empty_is_unset(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Except for a key: whoever set one meant to have one, and must not end up without."""
        return {
            name: value for name, value in values.items() if value != "" or name.endswith(("_key", "_secret"))
        }


class Settings(FromEnvironment):
    store: str = Field(default_factory=lambda: str(user_data_path("claimrank") / "store"), repr=False)
    """A folder for the embedded store, or the URL of a cluster."""
    store_api_key: Key | None = None
    store_user: str | None = None
    store_password: SecretStr | None = None
    store_ca: Path | None = None
    store_aws_region: str | None = None
    """For an Amazon OpenSearch domain whose requests must be signed."""
    store_fields: Path | None = None
    """A field map. With one, the store is an index of the user's own, and is only read."""

    model: str | None = None
    """A trained model's folder or a hub name; the shipped reranker if unset."""
    classifier: str | None = None
    """A trained classifier's folder; the shipped one if unset."""
    device: Device = "auto"
    cache: Path = Field(default_factory=lambda: user_cache_path("claimrank"))
    """Where exported models are kept."""

    def open_store(self, create: bool = False) -> Store:
        return open_store(
            self.store, create=create, fields=self.store_fields, check=check, **self.cluster_access()
        )

    def cluster_access(self) -> dict[str, Any]:
        """How to sign in to a cluster, as `open_store` takes it."""
        return {
            "api_key": self.store_api_key.get_secret_value() if self.store_api_key else None,
            "user": self.store_user,
            "password": self.store_password.get_secret_value() if self.store_password else None,
            "ca": self.store_ca,
            "aws_region": self.store_aws_region,
        }

    def load_reranker(self) -> "Reranker":
        # It imports onnxruntime, which a search with no model does without.
        from reranker.ranking.reranker import Reranker

        return Reranker.load(self.model, self.device, self.cache, check)

    def load_embedder(self) -> "Embedder":
        from reranker.models.embedder import Embedder

        return Embedder.load(self.device, self.cache, check)

    def load_classifier(self) -> "Classifier":
        from reranker.models.classifier import Classifier

        return Classifier(self.classifier, self.device, self.cache)
