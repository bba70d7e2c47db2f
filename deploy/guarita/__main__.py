"""`python -m guarita`."""

from guarita.cli import main

main(prog_name="guarita")
