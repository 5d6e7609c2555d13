"""Documents that were handed over as bytes. The board's database holds the only copy, so a purge leaves none."""

import os
from pathlib import Path

from citeboard.store.documents import Filed

# Every document has a path. No file can ever be at one of these, and they stay the same when the board moves.
UPLOADS = Path(os.devnull, "uploads")


def is_uploaded(document: Filed) -> bool:
    return document.path.is_relative_to(UPLOADS)
