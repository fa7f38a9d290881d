"""The Model Context Protocol server, thin over `Library`."""
