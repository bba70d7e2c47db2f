"""The four operations: the smallest example of Python tools."""
