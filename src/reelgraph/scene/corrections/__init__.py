"""Users' corrections to entities: rename, remove, merge and split."""
