"""A scene as a PNG or an SVG file."""
