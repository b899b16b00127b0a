"""Plain exact covers, as text and as Python data."""
