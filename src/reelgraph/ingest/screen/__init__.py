"""From a video's pictures to the passages that stand on screen."""
