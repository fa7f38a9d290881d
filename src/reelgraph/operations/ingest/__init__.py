"""Making a version: from a file, from imported captions or from a stored version."""
