"""The criteria: short formulas ``(graph, partition, proximity) -> float`` over shared statistics."""
