"""Check that seqlab works outside the checkout: `python -m tests.installed [git]`.

The check installs a wheel, or the repository's git URL, into a new read-only environment with a
Chinese path. That environment uses this environment's libraries. Building the wheel needs the
network, so the check is not part of `make test`.
"""

import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.browser import BrowserUser, launch_browser
from tests.support.server import Server

ROOT = Path(__file__).parent.parent


def build_wheel(directory):
    subprocess.run([sys.executable, "-m", "build", "-q", "-o", directory, ROOT], check=True)
    [wheel_path] = directory.glob("*.whl")
    return wheel_path


def install_package(source, environment):
    venv.create(environment)
    pip_command = [sys.executable, "-m", "pip", "--python", environment / "bin/python"]
    subprocess.run([*pip_command, "install", "--quiet", "--no-deps", source], check=True)
    [site_packages] = environment.glob("lib/*/site-packages")
    top_level_names = {path.name.partition("-")[0] for path in site_packages.iterdir()}
    assert top_level_names == {"seqcore", "seqlab"}
    # Python searches the listed directory but ignores its .pth files, and therefore the checkout.
    (site_packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run(["chmod", "-R", "a-w", environment], check=True)


def get_modification_times(directory):
    """Return each file's modification time. Permissions do not stop root from writing."""
    paths = (path for path in directory.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path: path.stat().st_mtime_ns for path in paths}


def check_commands(executable, directory):
    command = [executable, "tag", "zh"]
    output = subprocess.check_output(command, input="我们来了".encode(), cwd=directory)
    assert output.decode().startswith("我们/PRON 来/VERB")
    command = [executable, "--data", directory, "project", "import", "en", "-"]
    assert b"2 sentences" in subprocess.check_output(command, input=b"Go. Stop.", cwd=directory)


def check_app(executable, directory):
    server = Server(directory, [executable])
    server.start()
    try:
        with sync_playwright() as playwright:
            user = BrowserUser(launch_browser(playwright).new_page(locale="en"), server)
            user.correct_text("你好")
            user.press_keys("2", "x", " ", "Enter")
            assert user.get_saved_annotations("你好") == ["你好/X"]
            # Streamlit shows this button unless it has found seqlab's configuration file.
            assert user.page.get_by_text("Deploy").count() == 0
    finally:
        server.stop()


def main(directory):
    source = f"git+{ROOT.as_uri()}" if "git" in sys.argv[1:] else build_wheel(directory)
    environment = directory / "environment"
    install_package(source, environment)
    initial_times = get_modification_times(environment)
    check_commands(environment / "bin/seqlab", directory)
    check_app(environment / "bin/seqlab", directory)
    assert get_modification_times(environment) == initial_times
    print("The installed seqlab tags text and serves the app.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="我的 文件") as directory_name:
        main(Path(directory_name))
