"""Exporting a model to ONNX. Only this and training need torch."""
