"""One self-contained HTML page on a choice among partitions."""
