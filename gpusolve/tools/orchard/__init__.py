"""Dr Wood's Orchard."""
