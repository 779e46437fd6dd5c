"""`claimrank fields`."""

from contextlib import closing

from indexer.errors import InputError
from indexer.stores.cluster.connection import Connection
from indexer.stores.fields import FieldMap
from indexer.stores.foreign.proposal import as_toml, propose
from indexer.stores.foreign.survey import survey
from plugin_api.cli.options import StoreOptions, settings_from
from plugin_api.reports.inert import inert_lines


def fields(store: StoreOptions) -> None:
    """Propose a field map for an index of your own, and say what will work with it.

    Save the output, correct it, and give it to other commands as --fields. With --fields, this command checks
    that map instead.
    """
    settings = settings_from(store)
    if "://" not in settings.store:
        raise InputError("Give the URL of your index with --store, such as https://host:9200/patents.")
    with closing(Connection(settings.store, **settings.cluster_access())) as connection:
        found = survey(connection)
    field_map = FieldMap.load(settings.store_fields) if settings.store_fields else propose(found)
    print(inert_lines(as_toml(field_map, found)))
