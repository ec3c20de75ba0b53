"""The views of the Annotate page. Each view's module has a function `show_view(project)`."""
