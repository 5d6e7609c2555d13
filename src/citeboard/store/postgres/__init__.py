"""A board on Postgres. Imported only when one is opened."""
