"""`guarita doctor`: trying each thing that an answer depends on."""
