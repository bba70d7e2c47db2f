"""The bridge's tables, typed, as the panel and the commands read them.

The server names none of these tables anywhere else, and opens none of their sealed columns.
"""
