"""The page as static files, with the solver in WebAssembly."""
