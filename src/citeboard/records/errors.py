"""Failures that are expected, and so get a sentence and no traceback."""


class Error(Exception):
    """Something the user can put right. The message names the cause and the remedy."""


def lacking_cluster_extra(what: str) -> Error:
    return Error(
        f"{what} needs the cluster extra. In your clone of Citeboard, run `pip install '.[cluster]'`, "
        "or `uv tool install '.[cluster]'` if you installed it that way."
    )
