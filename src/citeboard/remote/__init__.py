"""The client's side of a cluster: starts workflows by name and follows them. Imported only when one is named."""

from importlib.util import find_spec

from citeboard.records.errors import lacking_cluster_extra

if find_spec("temporalio") is None:
    raise lacking_cluster_extra("Working through Temporal")
