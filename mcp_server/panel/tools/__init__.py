"""The tools' pages: switches, the tester and open journeys."""
