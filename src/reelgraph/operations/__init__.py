"""What `Library`'s methods do, a file or a folder for each."""
