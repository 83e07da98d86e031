"""Fields in the window: the scope as chips, the filter editor, and managing fields."""
