"""Reading and writing texts that are longer than a model's context: windows, packets and the coherence check."""

# Imported on first use: a worker that needs only `Caution` should not load the document readers.
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from citeboard.continuity.caution import Caution
    from citeboard.continuity.coherence import Coherence, check_coherence
    from citeboard.continuity.contradictions import Contradiction
    from citeboard.continuity.handoff import HandoffPacket, Window, validate, windows
    from citeboard.continuity.sections import SectionPacket, section_packet

__all__ = [
    "Caution",
    "Coherence",
    "Contradiction",
    "HandoffPacket",
    "SectionPacket",
    "Window",
    "check_coherence",
    "section_packet",
    "validate",
    "windows",
]
_MODULES = {
    "caution": ("Caution",),
    "coherence": ("Coherence", "check_coherence"),
    "contradictions": ("Contradiction",),
    "handoff": ("HandoffPacket", "Window", "validate", "windows"),
    "sections": ("SectionPacket", "section_packet"),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
