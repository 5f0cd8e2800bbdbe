"""Values and conventions that every other layer shares."""
