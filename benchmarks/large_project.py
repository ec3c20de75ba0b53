"""Check projects at full size: exact round trips, latency, and the refusal of oversized files.

python -m benchmarks.large_project CORPORA [round-trips] [latency] [limits]
"""

import gc
import io
import itertools
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import seqcore
from benchmarks.support.browser import TIME_EDITOR_KEY, WARM_UP_MILLISECONDS, open_app
from benchmarks.support.corpora import read_split
from benchmarks.support.measurement import SEQLAB_COMMAND, measure_command, time_call
from benchmarks.support.tables import format_percentiles, print_header, print_row
from db.database import Database
from seqcore.formats import stream
from seqlab.services import project_management, retraining
from seqlab.services.project_model import ProjectModel

SENTENCE_COUNT = 100_000
CORRECTION_COUNT = 2000
SAVE_COUNT = 60
MEMORY_LIMIT_BYTES = 2 << 30
VIEWS = ["Progress", "Consistency", "Import", "Export", "Project", "Correct", "Sentences"]
# Resolves with the time from a click or a blur to the frame in which Streamlit's rerun has ended.
TIME_RERUN = """(target, method) => new Promise((resolve) => {
    const app = document.querySelector("[data-test-script-state]");
    const start = performance.now();
    new MutationObserver((_, observer) => {
        if (app.dataset.testScriptState !== "notRunning") return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now() - start));
    }).observe(app, { attributeFilter: ["data-test-script-state"] });
    target[method]();
})"""


def build_project_command(data_directory, *arguments):
    return [*SEQLAB_COMMAND, "--data", data_directory, "project", *arguments]


def run_project_command(data_directory, *arguments, check=True, **options):
    command = build_project_command(data_directory, *arguments)
    return subprocess.run(command, capture_output=True, check=check, **options)


def check_round_trips(corpora_directory, data_directory):
    paths = sorted(corpora_directory.rglob("*.conllu"))
    for path in paths:
        run_project_command(data_directory, "new", path.stem, "--language", "spaced")
        run_project_command(data_directory, "import", path.stem, path)
        exported = run_project_command(data_directory, "export", path.stem).stdout
        assert exported == path.read_bytes(), path
    print(f"All {len(paths)} CoNLL-U files were exported byte for byte as they were imported.")


def measure_commands(data_directory, language, sentences):
    """Import `sentences`, repeated, into the project `language`. Return results by row title."""
    repeated = list(itertools.islice(itertools.cycle(sentences), SENTENCE_COUNT))
    stem = data_directory / language
    for format in ("conllu", "lines"):
        with stem.with_suffix(f".{format}").open("wb") as file:
            file.writelines(stream(repeated, format))
    run_project_command(data_directory, "new", f"{language}-raw", "--language", language)
    commands = {
        "Import raw text": ["import", f"{language}-raw", f"{stem}.lines"],
        "Import CoNLL-U": ["import", language, f"{stem}.conllu"],
        "Export CoNLL-U": ["export", language],
        "Write the archive": ["archive", language, f"{stem}.seqlab"],
        "Restore the archive": ["restore", f"{stem}.seqlab", "--name", f"{language}-copy"],
    }
    results = {}
    for title, arguments in commands.items():
        cost = measure_command(build_project_command(data_directory, *arguments))
        results[title] = f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB"
    return results


def time_saves(user):
    user.editor.focus()
    milliseconds = []
    for _ in range(SAVE_COUNT):
        user.editor.evaluate(TIME_EDITOR_KEY, "+")
        milliseconds.append(user.editor.evaluate(TIME_EDITOR_KEY, "Enter"))
    return milliseconds


def time_views(user):
    milliseconds = []
    for view in VIEWS * 4:
        button = user.page.locator("[class*=st-key-view]").get_by_text(view)
        milliseconds.append(button.evaluate(TIME_RERUN, "click"))
        user.page.wait_for_timeout(300)
    return milliseconds[len(VIEWS) :]  # the first round imports each view's libraries


def time_searches(user, queries):
    search_input = user.page.get_by_label("Search the text")
    milliseconds = []
    for query in queries:
        search_input.fill(query)
        milliseconds.append(search_input.evaluate(TIME_RERUN, "blur"))
    return milliseconds


def measure_pages(user, language, sentences):
    user.open_page(f"annotate?project={language}")
    user.wait_until_idle()
    user.page.wait_for_timeout(WARM_UP_MILLISECONDS)
    times = {}
    for order in ("document order", "uncertainty sampling"):
        times[f"Save to next, {order}"] = time_saves(user)
        user.page.get_by_text("Most uncertain sentence first").click()
        user.page.wait_for_timeout(1000)
    times["Open a view"] = time_views(user)
    words = {word for sentence in sentences[::200] for word in sentence.words[1:2]}
    times["Search for a word"] = time_searches(user, words)
    times["Search with no match"] = time_searches(user, [f"zq{index}" for index in range(10)])
    return {title: f"{format_percentiles(values)} ms" for title, values in times.items()}


def measure_retraining(data_directory, language, sentences):
    path = data_directory / "confirmed.conllu"
    path.write_text(seqcore.write(sentences[:CORRECTION_COUNT], "conllu"), "utf-8")
    project_name = f"{language}-confirmed"
    run_project_command(data_directory, "new", project_name, "--language", language)
    run_project_command(data_directory, "import", project_name, path, "--accept")
    database = Database(data_directory)
    model = ProjectModel(database, project_management.get_project_by_name(database, project_name))
    model.wait_until_synchronized()
    seconds = time_call(retraining.retrain_project, model)
    return {f"Retrain on {CORRECTION_COUNT:,} corrections": f"{seconds:.1f} s"}


def measure_language(corpora_directory, data_directory, language, corpus, unseen_split):
    """`unseen_split` has sentences that the starter has not seen, or saw in another standard."""
    sentences = read_split(corpora_directory, corpus, "train")
    results = measure_commands(data_directory, language, sentences)
    with open_app(data_directory) as user:
        results |= measure_pages(user, language, sentences)
    unseen = read_split(corpora_directory, corpus, unseen_split)
    return results | measure_retraining(data_directory, language, unseen)


def measure_latency(corpora_directory, data_directory):
    chinese = measure_language(corpora_directory, data_directory, "zh", "zh_gsdsimp", "train")
    english = measure_language(corpora_directory, data_directory, "en", "en_ewt", "dev")
    print_header(f"with {SENTENCE_COUNT:,} sentences", "Chinese", "English")
    for title in chinese:
        print_row(title, chinese[title], english[title])


def build_zip_bomb():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(500_000_000))
    return buffer.getvalue()


def limit_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))


def check_limits(_corpora_directory, data_directory):
    files = {
        "A file of 201 MB": b"a b.\n" * 40_200_000,
        "One line of 60 million characters": "哈".encode() * 60_000_000,
        "One line of 20 million words": b"a/X " * 20_000_000,
        "One sentence of 20 million rows": b"a\tX\n" * 20_000_000,
        "20 million sentences": b"Go.\n" * 20_000_000,
        "A workbook that unpacks to 500 MB": build_zip_bomb(),
    }
    path = data_directory / "large.txt"
    print_header("refused within 2 GB of memory", "seconds")
    for title, content in files.items():
        path.write_bytes(content)
        start = time.perf_counter()
        result = run_project_command(
            data_directory, "import", "en", path, check=False, preexec_fn=limit_memory, timeout=30
        )
        print_row(title, f"{time.perf_counter() - start:.1f}")
        assert result.returncode == 1, result.stderr[-500:]
        assert result.stderr.count(b"\n") == 1, result.stderr[-500:]


SECTIONS = {"round-trips": check_round_trips, "latency": measure_latency, "limits": check_limits}

if __name__ == "__main__":
    gc.set_threshold(200_000)  # as the app and the command line do
    for section in sys.argv[2:] or SECTIONS:
        with tempfile.TemporaryDirectory() as directory_name:
            SECTIONS[section](Path(sys.argv[1]), Path(directory_name))
