"""The board as outside agents work on it. Each function takes a `Desk`, and gives a reply of plain JSON values."""
