"""Recording a live stream as files."""
