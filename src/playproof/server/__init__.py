"""The HTTP server: routes and background work."""
