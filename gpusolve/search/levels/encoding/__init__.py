"""The key format and the clash tables. The plan alone decides them."""
