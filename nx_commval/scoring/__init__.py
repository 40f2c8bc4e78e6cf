"""The calls that take a user's graph and partitions, and return scores."""
