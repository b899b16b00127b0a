"""Which assemblies of a solid puzzle come apart, at what level, and by which moves."""
