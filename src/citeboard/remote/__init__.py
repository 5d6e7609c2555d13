"""The client's side of a cluster: starts workflows by name and follows them. Imported only when one is named."""

from importlib.util import find_spec

from citeboard.records.errors import Error

if find_spec("temporalio") is None:
    raise Error("Working through Temporal needs an extra. Install it with `pip install 'citeboard[cluster]'`.")
