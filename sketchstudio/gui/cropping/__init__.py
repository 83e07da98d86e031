"""Choosing the part of a picture that is the drawing."""
