"""Each thing that a user can ask for, once. The commands, Python and the page all call these."""
