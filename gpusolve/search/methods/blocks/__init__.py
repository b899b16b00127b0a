"""A first solution of a large box, put together from small boxes."""
