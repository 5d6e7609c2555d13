"""How long work tells a door what is going on."""

import logging


class Observer:
    """Logs notices and ignores progress. The terminal draws both."""

    def notice(self, message: str) -> None:
        logging.getLogger("citeboard").warning(message)

    def progress(self, activity: str, done: int, total: int) -> None:
        """An activity is over when `done` reaches `total`."""
