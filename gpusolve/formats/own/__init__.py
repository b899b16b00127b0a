"""gpusolve's own puzzle files: TOML, the pictures in it, named sets and the catalogue."""
