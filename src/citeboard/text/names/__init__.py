"""Names of organisations and people: finding them, and telling a variant from another party."""

from citeboard.text.names.finding import Name, find_names
from citeboard.text.names.keys import blocking_keys, name_key
from citeboard.text.names.matching import match_names

__all__ = ["Name", "blocking_keys", "find_names", "match_names", "name_key"]
