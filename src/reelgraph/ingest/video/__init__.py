"""Decoding a video file, finding its cuts and choosing its frames."""
