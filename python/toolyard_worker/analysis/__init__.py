"""Reads a module's source, without running it."""
