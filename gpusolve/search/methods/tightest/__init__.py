"""The tightest rule: the level loop, always covering the item that has fewest placements left."""
