"""The API, a module for each subject. To add one, write a module with a `router` and list it here."""

from citeboard.web.routes import board, documents, entries, laboratory, runs, studies, workers

ROUTERS = [
    documents.router,
    runs.router,
    entries.router,
    board.router,
    workers.router,
    studies.router,
    laboratory.router,
]
