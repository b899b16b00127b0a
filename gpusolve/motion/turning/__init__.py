"""Taking solids apart when their pieces may also turn."""
