"""The HTTP server around the pages: routes, authorization, login and the editor's API."""
