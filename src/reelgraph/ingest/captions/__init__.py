"""Frames' captions, from the captioner or from a file, and their scene graphs."""
