"""Help for someone who is stuck: why there is no solution, what would mend that, and one more piece."""
