"""A whole library as one file, and back."""
