"""From a recipe to its results, one cached stage at a time."""
