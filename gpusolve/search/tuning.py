"""Every tuning number of the search. None can change an answer, only how soon it comes."""
