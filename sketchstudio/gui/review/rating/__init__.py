"""The Rate tab of Review: questions, blind rating, and agreement."""
