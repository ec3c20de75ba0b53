"""The Streamlit views and widgets that the scripts in pages/ are built from.

A function named `show_*` draws elements. A function named `choose_*` draws widgets and returns
the user's selection.
"""
