"""What the many boards of a batch or a study may say."""

from citeboard.records.observer import Observer


class Notices(Observer):
    """Passes notices on, and leaves the one progress bar to the whole."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer

    def notice(self, message: str) -> None:
        self._observer.notice(message)
