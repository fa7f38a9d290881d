"""What a detector finds in a video: boxes, tracks, and what the boxed things look like."""
