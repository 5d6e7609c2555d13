"""Files and folders that programs leave beside documents."""

_NAMES = frozenset(
    {
        "$recycle.bin",
        "@eadir",
        "__macosx",
        "__pycache__",
        "desktop.ini",
        "ehthumbs.db",
        "ehthumbs_vista.db",
        "icon\r",
        "lost+found",
        "system volume information",
        "thumbs.db",
    }
)
_STARTS = (".", "~$")  # hidden files, LibreOffice's locks among them; Office's locks
_ENDS = ("~", ".tmp", ".crdownload", ".part", ".swp", ":zone.identifier", "\uf03azone.identifier")


def is_litter(name: str) -> bool:
    """Whether a file or folder is litter, or lies inside some. `name` is a name or a relative path."""
    parts = name.replace("\\", "/").lower().split("/")
    return any(
        part in _NAMES or part.startswith(_STARTS) or part.endswith(_ENDS) for part in parts if part not in (".", "..")
    )
