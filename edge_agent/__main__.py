"""`python -m edge_agent`."""

from edge_agent.cli import main

main(prog_name="guarita-edge")
