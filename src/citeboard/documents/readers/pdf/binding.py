"""Opening files with pdfium, which one thread may use at a time."""

import ctypes
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import repeat
from typing import Any, Self

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from citeboard.documents import limits
from citeboard.documents.errors import Unreadable
from citeboard.documents.readers.pdf.model import Floats

_TRUNCATED = "It is truncated: the end of the file is missing. Download or copy it again."
_BATCH = 1024
_LOCK = threading.RLock()
_PAGES_BETWEEN_REOPENING = 400  # pdfium keeps every object that it has parsed until the file is closed


class PdfFile:
    """An open file. Its pages may be touched only inside `with file.page(number)`, which holds the lock."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._pages_loaded = 0
        # pdfium would open what is left, and show lost pages as blank or an earlier revision as the last.
        if b"%PDF" in data[:1024] and data.find(b" obj", max(data.rfind(b"startxref"), 0)) >= 0:
            raise Unreadable(_TRUNCATED)
        with _LOCK:
            self._document = _open(data)
            self.length = len(self._document)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with _LOCK:
            self._document.close()

    def attachment_names(self) -> list[str]:
        with _LOCK:
            found = (
                pdfium.FPDFDoc_GetAttachment(self._document, index)
                for index in range(self._document.count_attachments())
            )
            return [string_from(pdfium.FPDFAttachment_GetName, attachment) for attachment in found]

    @contextmanager
    def page(self, number: int) -> Iterator[pypdfium2.PdfPage]:
        with _LOCK:
            self._pages_loaded += 1
            if self._pages_loaded % _PAGES_BETWEEN_REOPENING == 0:
                self._document.close()
                self._document = _open(self._data)
            page = self._document[number - 1]
            try:
                yield page
            finally:
                page.close()


@cache
def unchecked(name: str, returns: Any = ctypes.c_int, *takes: Any) -> Callable[..., Any]:
    """A pdfium function without ctypes' conversion of arguments, which costs more than the call itself.

    Beyond the types that it is told it `takes`, pass it only small integers and ctypes pointers.
    """
    address = ctypes.cast(getattr(pdfium, name), ctypes.c_void_p).value
    assert address is not None
    return ctypes.PYFUNCTYPE(returns, *takes)(address)


def string_from(getter: Callable[..., int], *arguments: Any) -> str:
    length = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2 + 1))()
    getter(*arguments, buffer, length)
    return " ".join(bytes(buffer).decode("utf-16-le", "replace").replace("\0", "").split())


def measured(function: Callable[..., Any], subjects: Sequence[Any], *, pointers: int, owner: Any = None) -> Floats:
    """Call a function that writes four floats, through one pointer or four, for each subject, at the speed of C."""
    result = np.empty((len(subjects), 4))
    scratch, slots = _scratch()
    for start in range(0, len(subjects), _BATCH):
        batch = subjects[start : start + _BATCH]
        scratch[: len(batch)] = 0
        arguments = [repeat(owner), batch] if owner else [batch]
        deque(map(function, *arguments, *slots[:pointers]), maxlen=0)
        result[start : start + _BATCH] = scratch[: len(batch)]
    result[~np.isfinite(result)] = 0
    return result


@cache
def _scratch() -> tuple[Any, list[list[Any]]]:
    """Room for pdfium to write rectangles in, and pointers to each side of each. The lock guards it too."""
    floats = (ctypes.c_float * (4 * _BATCH))()
    slots = [[ctypes.byref(floats, 16 * slot + 4 * side) for slot in range(_BATCH)] for side in range(4)]
    return np.ctypeslib.as_array(floats).reshape(-1, 4), slots


def _open(data: bytes) -> pypdfium2.PdfDocument:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise Unreadable(_why_closed(data, error.err_code)) from error
    if (length := len(document)) > limits.PAGES:
        document.close()
        raise Unreadable(f"It has {length:,} pages, and the limit is {limits.PAGES:,}. Split it into smaller files.")
    if document.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
        document.close()
        raise Unreadable("It is a dynamic (XFA) form. Open it in Adobe Reader, print it to PDF, and add that.")
    if document.get_formtype() == pdfium.FORMTYPE_ACRO_FORM:
        document.init_forms()
    return document


def _why_closed(data: bytes, code: int | None) -> str:
    if code == pdfium.FPDF_ERR_PASSWORD:
        return "It is protected by a password. Save a copy without the password, and add that."
    if code == pdfium.FPDF_ERR_SECURITY:
        return "It is locked by a rights-management system. Ask its owner for an unprotected copy."
    if b"%PDF" not in data[:1024]:
        return "It is not a PDF file. Save or export it as PDF again."
    if b"%%EOF" not in data[-1024:]:
        return _TRUNCATED
    return "It is damaged, or has no pages. Open it in a PDF viewer and save a new copy, or get it again."
