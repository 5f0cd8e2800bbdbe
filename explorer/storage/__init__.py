"""What is kept on disk: projects, vector files, tables, downloads and preferences."""
