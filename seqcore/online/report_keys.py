"""The keys of a retraining report. Databases and archives store them, so the values are fixed."""

# Each of these holds one model's scores.
BASE_MODEL = "starter"
BEFORE = "before"
AFTER = "after"

# The keys of one model's scores.
EDIT_RATE = "edits"  # edits per 100 words
SENTENCE_ACCURACY = "right"  # the percentage of sentences that need no edit

SENTENCE_COUNT = "sentences"
CHANGED_COUNT = "changed"  # the number of sentences whose prediction differs
EXAMPLES = "examples"  # the text and the annotation of some of those, before and after
HELD_OUT = "held_out"  # a nested report, on sentences that neither model had learned
# Whether the new model needs significantly more, or fewer, edits on the held-out sentences.
IS_WORSE = "worse"
IS_BETTER = "better"
# Only in reports that compared with a stored version, and not with the model in use: its number.
BASELINE_VERSION = "rival"
