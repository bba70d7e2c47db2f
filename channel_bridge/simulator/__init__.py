"""WhatsApp without Meta: a Graph API stand-in, and a page to chat through it."""

PAGE_PATH = "/simulator"
GRAPH_PATH = "/simulator/graph"
