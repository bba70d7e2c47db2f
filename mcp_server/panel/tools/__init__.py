"""The tools' pages: switches, who can see what, the tester and open journeys."""
