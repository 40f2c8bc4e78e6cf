"""Matplotlib figures. Each function takes ``ax=`` and returns the axes."""
