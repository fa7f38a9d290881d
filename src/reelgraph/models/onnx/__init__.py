"""The small models that come inside their libraries, and run through ONNX Runtime."""
