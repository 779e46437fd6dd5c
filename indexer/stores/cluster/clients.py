"""The two servers' own clients, behind one way to send a request."""

import logging
import ssl
from typing import Any

from indexer.errors import InputError

NO_ANSWER = 0
"""In place of a status."""

# The clients log every failed try, with a traceback; the error that ends the tries says all that matters.
for _name in ("opensearch", "elastic_transport", "elasticsearch"):
    logging.getLogger(_name).addHandler(logging.NullHandler())
    logging.getLogger(_name).propagate = False


class ElasticsearchClient:
    def __init__(self, server: str, headers: dict[str, str], trust: ssl.SSLContext | None) -> None:
        from elasticsearch import Elasticsearch

        tls: dict[str, Any] = {"ssl_context": trust} if trust else {}
        self._client = Elasticsearch(server, headers=headers, max_retries=0, **tls)
        self.close = self._client.close

    def send(
        self, method: str, path: str, body: Any, params: dict[str, str], seconds: float
    ) -> tuple[int, Any]:
        from elasticsearch import ApiError, TransportError, UnsupportedProductError

        headers = {"accept": "application/json"}
        if body is not None:
            headers["content-type"] = (
                "application/x-ndjson" if isinstance(body, bytes) else "application/json"
            )
        client = self._client.options(request_timeout=seconds)
        try:
            return 200, client.perform_request(method, path, params=params, headers=headers, body=body).body
        except UnsupportedProductError as error:
            return 400, error.message
        except ApiError as error:
            return error.status_code, error.body
        except TransportError as error:
            return NO_ANSWER, error


class OpenSearchClient:
    def __init__(
        self,
        server: str,
        headers: dict[str, str],
        trust: ssl.SSLContext | None,
        aws_region: str | None = None,
    ) -> None:
        from opensearchpy import OpenSearch

        options: dict[str, Any] = {"ssl_context": trust} if trust else {}
        if aws_region:
            options["http_auth"] = _aws_signer(aws_region)
        self._client = OpenSearch(server, headers=headers, max_retries=0, pool_maxsize=10, **options)
        self.close = self._client.close

    def send(
        self, method: str, path: str, body: Any, params: dict[str, str], seconds: float
    ) -> tuple[int, Any]:
        from opensearchpy import TransportError

        headers = {"content-type": "application/x-ndjson"} if isinstance(body, bytes) else None
        try:
            return 200, self._client.transport.perform_request(
                method, path, {**params, "request_timeout": seconds}, body, headers=headers
            )
        except TransportError as error:
            if isinstance(error.status_code, int):
                return error.status_code, error.info or error.error
            return NO_ANSWER, error.error


def _aws_signer(region: str) -> Any:
    """Signature Version 4, with the credentials that Amazon's own tools would find."""
    from opensearchpy import Urllib3AWSV4SignerAuth

    try:
        from botocore.exceptions import BotoCoreError  # type: ignore[import-untyped]
        from botocore.session import Session  # type: ignore[import-untyped]
    except ImportError:
        raise InputError("Signing requests for AWS needs botocore: pip install 'claimrank[aws]'.") from None
    try:
        credentials = Session().get_credentials()
    except BotoCoreError as error:
        raise InputError(f"The AWS credentials cannot be read: {error}") from None
    if not credentials:
        raise InputError(
            "No AWS credentials were found; set AWS_PROFILE, or AWS_ACCESS_KEY_ID and its secret."
        )
    return Urllib3AWSV4SignerAuth(credentials, region, "es")
