"""One module per tab or panel. Views read the workspace and never call each other."""
