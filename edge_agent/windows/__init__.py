"""The agent on Windows. Its modules import only there."""
