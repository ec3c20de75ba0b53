"""One Streamlit script for each page. A script's file name is the page's URL path."""
