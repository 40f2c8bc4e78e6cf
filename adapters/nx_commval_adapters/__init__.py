"""Adapters that plug NetworkX and igraph into nx_commval, through the entry points open to any library."""
