"""Attributes, vitals and skills."""
