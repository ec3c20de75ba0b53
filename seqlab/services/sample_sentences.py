"""Sentences for a first try of the editor."""

from db.database import Database
from db.schema import Project
from seqcore.i18n import _
from seqlab.services import corpus_import
from seqlab.services.accounts import get_owner_name

# Invented names recur, so that a correction in one sentence visibly changes the later ones.
SAMPLES_BY_LANGUAGE = frozendict(
    zh=(
        "青禾书店今天开门了。",
        "小林常去青禾书店看书。",
        "青禾书店的老板姓周。",
        "周老板养了一只猫，叫豆包。",
        "豆包喜欢在窗边睡觉。",
        "小林给豆包带了一条鱼。",
        "书店旁边是云杉咖啡馆。",
        "下午我们在云杉咖啡馆见面。",
        "这位研究生在研究生命的起源。",
        "他从马上跳下来，马上跑进了书店。",
        "学生会下周在青禾书店办读书会。",
        "大家都说豆包才是真正的老板。",
    ),
    en=(
        "We ordered two books from bluefern yesterday.",
        "My sister says bluefern delivers on Sundays.",
        "The owner of bluefern has a cat called Biscuit.",
        "Biscuit naps in the window all afternoon.",
        "Customers often bring Biscuit a treat.",
        "The old man the boats while the young fish.",
        "Please book a table before you book the flight.",
        "I can't find the e-mail that bluefern sent.",
        "That duck made me duck.",
        "We will water the plants after the reading.",
        "Her well-worn copy still reads well.",
        "Everyone agrees that Biscuit runs bluefern.",
    ),
)


def import_samples(database: Database, project: Project) -> None:
    """Add the samples in the language of `project` as an imported file, unless it has them."""
    content = "\n".join(SAMPLES_BY_LANGUAGE[project.language]).encode()
    upload = corpus_import.parse_upload(project, content, _("Sample sentences"), "utf-8", "lines")
    corpus_import.store_uploads(database, project.id, [upload], get_owner_name(), repeats="skip")
