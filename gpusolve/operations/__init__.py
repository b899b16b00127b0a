"""Each thing that a user can ask for, once. The commands, Python and the page all call these.

An operation is a function of a puzzle, a request and a `Run`. The request holds the options, with their
defaults, ranges and help. The run holds the limits, and passes notes and other events to the front end.
"""
