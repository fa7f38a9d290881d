"""Fetching, starting and stopping the built-in Neo4j."""
