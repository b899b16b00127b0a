"""First solutions that are symmetric, which are those of smaller problems."""
