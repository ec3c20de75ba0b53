"""The application: services, HTTP server, user interface and command line."""

import sys

from seqlab.paths import APP_DIRECTORY

# `db` and `pages` are generic names, so a wheel installs them in a private directory.
if str(APP_DIRECTORY) not in sys.path:
    sys.path.insert(0, str(APP_DIRECTORY))
