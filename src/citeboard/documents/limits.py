"""The most that one file may ask of a reader. Each is set well above what people bring."""

FILE_BYTES = 500_000_000
UNPACKED_BYTES = 2_000_000_000  # of one archive or Office file, nested archives included
ARCHIVE_MEMBERS = 50_000
NESTING = 8  # archives and messages inside one another
PAGES = 20_000
CELLS = 5_000_000
CHARACTERS = 100_000_000
SILENT_SECONDS = 300  # a reader that shows no progress for this long has hung
