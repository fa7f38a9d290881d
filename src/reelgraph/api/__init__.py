"""The HTTP API and the web page, thin over `Library`."""
