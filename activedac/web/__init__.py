"""The annotation page and its server."""
