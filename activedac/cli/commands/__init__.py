"""A module for each command. It defines `command`, which parses, calls and prints."""
