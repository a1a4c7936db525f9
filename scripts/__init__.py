"""The Python halves of the ./dev commands."""
