"""Calls a tenant's functions."""
