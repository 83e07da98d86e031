"""A collection's tables: how one is exported, and how a user's rows and columns are understood."""
