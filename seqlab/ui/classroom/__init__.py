"""The views of the Class page, each with a function `show_view`, and a student's feedback."""
