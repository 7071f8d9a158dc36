"""Drawings in notebooks. Only `widget` needs anywidget."""
