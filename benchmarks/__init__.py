"""Scripts that measure. A package, as tests borrow their simulated pictures."""
