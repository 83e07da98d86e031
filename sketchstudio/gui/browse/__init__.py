"""The Browse view: categories, filters, the grid and the map."""
