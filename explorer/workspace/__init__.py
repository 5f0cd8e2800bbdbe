"""What is open and what is running, with no knowledge of Qt."""
