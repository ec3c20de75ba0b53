"""Joining a class, and signing in as a student, an annotator or the owner.

Each `device` parameter describes the browser that gets a new session.
"""

import getpass
import unicodedata
from typing import NamedTuple, cast

from db.classroom import access_keys, classes, roster
from db.classroom.access_keys import ValidKey
from db.classroom.schema import KeyKind, Student
from db.database import Database, Session
from db.schema import Annotator
from seqcore.errors import InputError
from seqcore.i18n import _
from seqlab.services import names, processes
from seqlab.services.key_store import find_key, find_sessions, issue_secret, list_keys

MAX_STUDENT_COUNT = 1000

_TYPED_KINDS: tuple[KeyKind, ...] = ("code", "personal", "return")


class WrongCodeError(InputError):
    """A join code or QR key is unknown or expired. The server rate-limits these failures."""


class Principal(NamedTuple):
    """The user who makes a request. One who has none of these roles is a visitor."""

    is_owner: bool = False
    student: Student | None = None
    annotators: tuple[Annotator, ...] = ()  # at most one for each project
    is_local: bool = False  # whether the owner is at the server's computer, and needs no sign-in

    @property
    def is_signed_in(self) -> bool:
        """Whether the user has a session, and so can sign out."""
        return bool(self.student or self.annotators) or (self.is_owner and not self.is_local)


class Invitation(NamedTuple):
    """The two secrets that let a new student join."""

    code: str  # short enough to type
    qr_key: str  # too long to guess, so attempts need no rate limit


def authenticate_token(database: Database, *tokens: str) -> Principal:
    """Return the user whose browser has the session `tokens`. Invalid ones are ignored."""
    with database.read() as session:
        keys = find_sessions(session, tokens).values()
    if any(key.row.kind == "owner" for key in keys):
        return Principal(is_owner=True)
    return Principal(
        student=next((key.student for key in keys if key.student), None),
        annotators=tuple(key.annotator for key in keys if key.annotator),
    )


def find_link(database: Database, secret: str, kind: KeyKind) -> ValidKey | None:
    """Return the key of `kind` that a link with `secret` has, or None. The link stays valid."""
    with database.read() as session:
        return find_key(session, secret, kind)


def _redeem_link(
    database: Database, secret: str, link_kind: KeyKind, session_kind: KeyKind, device: str
) -> str | None:
    # A read comes first, so that requests with invalid keys never hold the write lock.
    if not find_link(database, secret, link_kind):
        return None
    with database.write() as session:
        key = find_key(session, secret, link_kind)
        if key is None:  # a concurrent request has used it
            return None
        access_keys.delete_keys(session, [key])
        return issue_secret(session, session_kind, annotator_id=key.row.annotator_id, device=device)


def issue_teacher_key(database: Database) -> str:
    """Return a new secret for the owner's single-use link."""
    with database.write() as session:
        return issue_secret(session, "link", issuer=processes.identify_process())


def revoke_orphaned_teacher_keys(database: Database) -> None:
    """Revoke the owner's links, except those from a process that still runs on this computer."""
    with database.read() as session:
        keys = list_keys(session, "link")
    orphaned_keys = [
        key for key in keys if not processes.is_process_running(cast("str", key.row.issuer))
    ]
    if orphaned_keys:
        with database.write() as session:
            access_keys.delete_keys(session, orphaned_keys)


def sign_in_teacher(database: Database, teacher_key: str, device: str = "") -> str | None:
    """Use up `teacher_key`, and return the owner's new session token, or None if it is invalid."""
    return _redeem_link(database, teacher_key, "link", "owner", device)


def invite_annotator(database: Database, annotator_id: int) -> str:
    """Return the secret for a single-use link of `annotator_id`, and revoke the previous link."""
    with database.write() as session:
        previous_keys = list_keys(session, "invitation", annotator_id=annotator_id)
        access_keys.delete_keys(session, previous_keys)
        return issue_secret(session, "invitation", annotator_id=annotator_id)


def sign_in_annotator(database: Database, secret: str, device: str = "") -> str | None:
    """Use up the invitation `secret`, and return a new session token, or None if it is invalid."""
    return _redeem_link(database, secret, "invitation", "session", device)


def list_annotator_keys(database: Database, annotator_id: int) -> list[ValidKey]:
    """Return the unused invitation and the sessions of `annotator_id`."""
    with database.read() as session:
        return list_keys(session, "invitation", "session", annotator_id=annotator_id)


def sign_out_annotator(database: Database, annotator_id: int) -> None:
    """End all sessions of `annotator_id`, and revoke their invitation."""
    with database.write() as session:
        access_keys.delete_annotator_keys(session, annotator_id)


def open_joining(database: Database, class_id: int) -> Invitation:
    """Return a new invitation to the class `class_id`, and revoke the previous one."""
    with database.write() as session:
        classes.require_active(session, class_id)
        access_keys.delete_class_keys(session, class_id)
        code = issue_secret(session, "code", class_id=class_id)
        return Invitation(code, issue_secret(session, "qr", class_id=class_id))


def close_joining(database: Database, class_id: int) -> None:
    """Revoke the invitation to `class_id`. Students who have joined stay signed in."""
    with database.write() as session:
        access_keys.delete_class_keys(session, class_id)


def is_joining_open(database: Database, class_id: int, code: str | None = None) -> bool:
    """Return whether students can join `class_id` with `code`, or with any code if it is None."""
    with database.read() as session:
        if code:
            key = find_key(session, code, "code")
            return key is not None and key.row.class_id == class_id
        return bool(list_keys(session, "code", class_id=class_id))


def _get_join_key(session: Session, secret: str, *, is_typed: bool) -> ValidKey:
    """Return the key of a typed code or of a QR key, or raise `WrongCodeError`."""
    if is_typed:
        # Accept lower case, full-width characters, spaces and hyphens.
        code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", secret))).upper()
        key = find_key(session, code, *_TYPED_KINDS)
    else:
        key = find_key(session, secret, "qr")
    if key is None:
        raise WrongCodeError(_("The join code is wrong, or the teacher has closed joining."))
    return key


def check_code(database: Database, secret: str, *, is_typed: bool) -> None:
    """Raise `WrongCodeError` unless `secret` is a valid code or QR key."""
    with database.read() as session:
        _get_join_key(session, secret, is_typed=is_typed)


def join_class(
    database: Database, secret: str, name: str, *, is_typed: bool, device: str = ""
) -> str:
    """Add a student called `name` to the class of `secret`, and return a session token.

    `secret` is a code if the student typed it, and otherwise the key from the QR code. A personal
    code signs its existing student in once, even in an archived class, and `name` is then ignored.
    """
    with database.write() as session:
        key = _get_join_key(session, secret, is_typed=is_typed)
        if key.student:
            access_keys.delete_keys(session, [key])
            return issue_secret(session, "session", student_id=key.student.id, device=device)
        class_id = cast("int", key.row.class_id)  # only a personal code has none
        classes.require_active(session, class_id)
        if roster.count_students(session, class_id) >= MAX_STUDENT_COUNT:
            raise InputError(
                _("The class is full: the limit is {limit:,} students.", limit=MAX_STUDENT_COUNT)
            )
        name, normalized_name = _validate_name(session, class_id, name)
        student_id = roster.add_student(session, class_id, name, normalized_name)
        return issue_secret(session, "session", student_id=student_id, device=device)


def _validate_name(
    session: Session, class_id: int, name: str, student_id: int | None = None
) -> tuple[str, str]:
    """Return `name` with single spaces, and its normalized form.

    Raise `InputError` if `name` is invalid, or taken in `class_id` by anyone but `student_id`.
    """
    name = names.validate_name(name)
    normalized_name = names.fold_name(name)
    if roster.find_student_id(session, class_id, normalized_name) not in {None, student_id}:
        message = _(
            "The name {name!r} is already taken. If you joined under this name before,"
            " enter your personal code, or ask the teacher to reset your sign-in."
        )
        raise InputError(message.format(name=name))
    return name, normalized_name


def rename_student(database: Database, student_id: int, name: str) -> None:
    """Change the name of the student `student_id` to `name`, or raise `InputError`."""
    with database.write() as session:
        class_id = session.get_one(Student, student_id).class_id
        name, normalized_name = _validate_name(session, class_id, name, student_id)
        roster.set_student_name(session, student_id, name, normalized_name)


def reset_student(database: Database, student_id: int) -> str:
    """End all sessions of `student_id`, and return a single-use code that signs them in again."""
    with database.write() as session:
        access_keys.delete_student_keys(session, student_id)
        return issue_secret(session, "personal", student_id=student_id)


def get_owner_name() -> str:
    """Return the author name that is stored with the owner's corrections."""
    try:
        return getpass.getuser()
    except OSError:  # the account has no name, as in some containers
        return "owner"
