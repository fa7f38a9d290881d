"""From a video's sound or subtitles to its spoken passages."""
