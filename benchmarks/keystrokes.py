"""Count the keys that it takes to correct sentences to gold in the editor, in Chromium.

python -m benchmarks.keystrokes CORPORA

The scripted user corrects the nearest incorrect word, each time with the fewest keys, and reads the
page again after each key. A chord counts as one key for each key in it.
"""

import argparse
import itertools
import subprocess
import tempfile
from collections import Counter, deque
from pathlib import Path

from benchmarks.support.browser import open_app
from benchmarks.support.corpora import read_split
from benchmarks.support.measurement import SEQLAB_COMMAND
from benchmarks.support.tables import print_header, print_row
from tests.support.browser import format_annotation

# Waits for the editor's command queue, and resolves with what the editor displays.
READ_EDITOR = """async (editor) => {
    while (editor.ariaBusy !== "false") await new Promise((resolve) => setTimeout(resolve, 2));
    const chips = [...editor.querySelectorAll(".sentence .word")];
    return {
        sentence_id: editor.dataset.sentence,
        cursor: chips.findIndex((chip) => chip.matches(".current")),
        words: chips.map((chip) => ({
            text: chip.querySelector(".text").textContent,
            tag: chip.querySelector(".tag").textContent,
            key: chip.querySelector(".word-key")?.textContent ?? null,
            alternatives: Object.fromEntries([...chip.querySelectorAll(".alternative")].map(
                ({ children: [key, tag] }) => [tag.textContent, key.textContent])),
            confidence: Number(chip.children[1].style.getPropertyValue("--confidence")),
        })),
        choices: [...editor.querySelectorAll(".choice .label")].map((label) => label.textContent),
    };
}"""
SENTENCE_COUNT = 200
MAX_LENGTH_KEY = 9
MAX_KEYS_PER_SENTENCE = 500  # ends the run if the keys do not have the expected effect
READING_MILLISECONDS = 550  # before a sentence is confirmed without an edit


def find_errors(words, gold):
    """Return the token of `gold` for the index of each incorrect word that starts where it does."""
    gold_by_offset = {}
    offset = 0
    for token in gold.tokens:
        gold_by_offset[offset] = token
        offset += len(token.text)
    errors = {}
    offset = 0
    for index, word in enumerate(words):
        token = gold_by_offset.get(offset)
        if token and (word["text"], word["tag"]) != (token.text, token.tag):
            errors[index] = token
        offset += len(word["text"])
    return errors


def find_routes(words, cursor, *, is_cycling):
    """Return the shortest list of keys from the index `cursor` to each index of `words`.

    `is_cycling` is whether the last key was "/", which then goes to the next least confident word.
    """
    last_index = len(words) - 1
    uncertain_indices = [index for index, word in enumerate(words) if word["confidence"] < 1]
    uncertain_indices.sort(key=lambda index: words[index]["confidence"])
    successors = dict(itertools.pairwise(uncertain_indices))
    routes = {cursor: []}
    pending = deque([(cursor, is_cycling, [])])
    visited = set()
    while pending:
        index, is_after_slash, route = pending.popleft()
        moves = {word["key"]: target for target, word in enumerate(words) if word["key"]}
        moves["ArrowRight"] = min(index + 1, last_index)
        moves["ArrowLeft"] = max(index - 1, 0)
        moves["Home"] = 0
        moves["End"] = last_index
        if uncertain_indices:
            successor = successors.get(index) if is_after_slash else None
            moves["/"] = uncertain_indices[0] if successor is None else successor
        for key, target in moves.items():
            if (target, key == "/") not in visited:
                visited.add((target, key == "/"))
                routes.setdefault(target, [*route, key])
                pending.append((target, key == "/", [*route, key]))
    return routes


def list_tag_keys(choices, current_tag, gold_tag):
    """Return the key sequences that change `current_tag` to `gold_tag`, among the `choices`."""
    step_count = choices.index(gold_tag) - choices.index(current_tag)
    sequences = [["ArrowDown" if step_count > 0 else "ArrowUp"] * abs(step_count)]
    for length in range(1, len(gold_tag) + 1):
        prefix = gold_tag[:length]
        matches = [tag for tag in choices if tag.startswith(prefix)]
        matches.sort(key=lambda tag: tag != prefix)
        sequences.append([*prefix.lower(), *["ArrowDown"] * matches.index(gold_tag)])
    return sequences


class Typist:
    """Corrects the sentences in the editor of `user`, and counts the keys by their purpose."""

    def __init__(self, user):
        self.user = user
        self.key_counts = Counter()
        self.initial_error_count = 0
        self.last_key = None
        self.view = self.read_editor()

    def read_editor(self):
        return self.user.editor.evaluate(READ_EDITOR)

    def correct_sentence(self, gold):
        """Correct the displayed sentence to `gold`, and save it."""
        sentence_id = self.view["sentence_id"]
        error_count = len(find_errors(self.view["words"], gold))
        self.initial_error_count += error_count
        if error_count == 0:
            self.user.page.wait_for_timeout(READING_MILLISECONDS)
        max_key_count = self.key_counts.total() + MAX_KEYS_PER_SENTENCE
        while self.view["sentence_id"] == sentence_id:
            assert self.key_counts.total() < max_key_count, f"cannot correct {gold.text!r}"
            purpose, keys = self.choose_keys(gold)
            for key in keys:
                self.user.page.keyboard.press(key)
                self.key_counts[purpose] += len(key.split("+"))
                self.last_key = key
            self.view = self.read_editor()

    def choose_keys(self, gold):
        """Return the purpose of the next keys towards `gold`, and those keys."""
        words = self.view["words"]
        cursor = self.view["cursor"]
        errors = find_errors(words, gold)
        if not errors:
            return "Enter", ["Enter"]
        routes = find_routes(words, cursor, is_cycling=self.last_key == "/")
        target = self.choose_target(errors, routes)
        word = words[target]
        token = errors[target]
        if word["text"] == token.text and token.tag in word["alternatives"]:
            return "tags", [word["alternatives"][token.tag]]
        if target != cursor:
            return "moving", routes[target][:1]
        if word["text"] == token.text:
            return "tags", self.choose_tag_keys(word["tag"], token.tag)
        if len(token.text) <= MAX_LENGTH_KEY:
            return "boundaries", [str(len(token.text))]
        is_short = len(word["text"]) < len(token.text)
        return "boundaries", ["Shift+ArrowRight" if is_short else "Shift+ArrowLeft"]

    def choose_target(self, errors, routes):
        return min(errors, key=lambda index: (len(routes[index]), index))

    def choose_tag_keys(self, current_tag, gold_tag):
        return min(list_tag_keys(self.view["choices"], current_tag, gold_tag), key=len)


def check_stored_annotations(server, gold_sentences):
    """Assert that `server` has stored exactly one save of each of `gold_sentences`, as gold."""
    rows = server.query_database(
        "SELECT text, answer FROM corrections JOIN sentences ON sentences.id = sentence_id"
        " ORDER BY corrections.id"
    )
    for (text, annotation_json), gold in zip(rows, gold_sentences, strict=True):
        expected = " ".join(f"{token.text}/{token.tag}" for token in gold.tokens)
        stored = format_annotation(text, annotation_json)
        assert stored == expected, f"expected {expected!r}, got {stored!r}"


def count_keys(gold_sentences, data_directory, typist_class=Typist):
    """Correct `gold_sentences` in a new project in `data_directory`, and print the key counts."""
    command = [*SEQLAB_COMMAND, "--data", data_directory, "project", "import", "zh", "-"]
    lines = "\n".join(sentence.text for sentence in gold_sentences)
    subprocess.run([*command, "--from", "lines"], input=lines.encode(), check=True)
    with open_app(data_directory) as user:
        user.open_page("annotate?project=zh")
        user.wait_until_idle()
        user.click_element("All tags")  # so that the typist can read the order of all tags
        typist = typist_class(user)
        for gold in gold_sentences:
            typist.correct_sentence(gold)
        check_stored_annotations(user.server, gold_sentences)

    print_header("measure", "total", "for each sentence")
    totals = {
        "words": sum(len(gold.tokens) for gold in gold_sentences),
        "errors when a sentence opens": typist.initial_error_count,
        **{f"keys: {purpose}": count for purpose, count in sorted(typist.key_counts.items())},
        "all keys": typist.key_counts.total(),
    }
    for label, total in totals.items():
        print_row(label, total, f"{total / len(gold_sentences):.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    arguments = parser.parse_args()
    gold_sentences = read_split(arguments.corpora, "zh_cfl", "test")[:SENTENCE_COUNT]
    with tempfile.TemporaryDirectory() as directory_name:
        count_keys(gold_sentences, Path(directory_name))


if __name__ == "__main__":
    main()
