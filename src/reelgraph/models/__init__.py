"""Fetching, loading and running pretrained models.

`roles`, `backend` and `hub` are quick to import. Import the others only when a model must run:
`tuned` brings in OpenVINO, and most of the rest torch.
"""
