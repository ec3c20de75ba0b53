"""Widgets of the teaching pages."""
