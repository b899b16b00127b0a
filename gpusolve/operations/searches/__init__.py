"""The operations that search."""
