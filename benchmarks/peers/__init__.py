"""Install the peers in their own virtual environment, which also sees seqlab and its libraries."""

import subprocess
import sysconfig
import venv
from pathlib import Path

PEERS_DIRECTORY = Path(__file__).parent
ENVIRONMENT_DIRECTORY = PEERS_DIRECTORY.parent / ".peers"


def install_peers():
    """Create or update the peers' environment, and return the path of its Python."""
    python = ENVIRONMENT_DIRECTORY / "bin" / "python"
    if not python.exists():
        venv.create(ENVIRONMENT_DIRECTORY, with_pip=True)
        [site_packages] = ENVIRONMENT_DIRECTORY.glob("lib/*/site-packages")
        search_paths = [sysconfig.get_path("purelib"), PEERS_DIRECTORY.parents[1]]
        (site_packages / "seqlab.pth").write_text("".join(f"{path}\n" for path in search_paths))
    requirements_path = PEERS_DIRECTORY / "requirements.txt"
    subprocess.run([python, "-m", "pip", "install", "-qr", requirements_path], check=True)
    return python
