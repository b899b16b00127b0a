"""Help for someone who is stuck: why there is no solution, and what would mend that."""
