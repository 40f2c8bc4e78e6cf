"""The proximities. Each gives a field: blocks of rows for near pairs, and a rule for far ones."""
