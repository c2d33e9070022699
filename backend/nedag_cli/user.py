"""`nedag user`: manage the accounts of a shared server."""

import argparse
import getpass
import sys
from contextlib import closing
from typing import TYPE_CHECKING, Any

from nedag.errors import NedagError
from nedag_cli.service import add_data_dir
from nedag_store.config import Config

if TYPE_CHECKING:
    from nedag_store.database import Database

_PASSWORD = "The password is asked for, or read from standard input where that is not a terminal."


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser("user", help="manage the accounts of a shared server")
    parser.set_defaults(run=run)
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    for name, act, summary in (
        ("add", _add, "make an account"),
        ("password", _password, "set a new password, and log the user out"),
        ("token", _token, "print a new API token for a user"),
        ("adopt", _adopt, "give a user the projects that were made without accounts"),
        ("remove", _remove, "delete an account"),
        ("list", _list, "print the users' names"),
    ):
        epilog = _PASSWORD if act in (_add, _password) else None
        action = actions.add_parser(name, help=summary, description=summary, epilog=epilog)
        action.set_defaults(act=act)
        if act is not _list:
            action.add_argument("name")
        if act is _remove:
            work = action.add_mutually_exclusive_group()
            work.add_argument("--give-to", metavar="NAME", help="who gets the user's work")
            work.add_argument("--delete-work", action="store_true", help="delete it instead")
        add_data_dir(action)


def run(args: argparse.Namespace) -> int:
    from nedag_store.database import open_database

    with closing(open_database(Config.from_env(data_dir=args.data_dir))) as database:
        print(args.act(database, args))
    return 0


def _add(database: "Database", args: argparse.Namespace) -> str:
    from nedag_store.users import Accounts

    return f"Added {Accounts(database).add(args.name, _ask_password()).name}."


def _password(database: "Database", args: argparse.Namespace) -> str:
    from nedag_store.users import Accounts

    Accounts(database).set_password(args.name, _ask_password())
    return f"Changed the password of {args.name}."


def _token(database: "Database", args: argparse.Namespace) -> str:
    from nedag_store import credentials, users

    with database.write() as session:
        user = users.named(session, args.name)
        return credentials.issue(session, user.id, "token", "From the command line")[1]


def _adopt(database: "Database", args: argparse.Namespace) -> str:
    from nedag_store import users

    with database.write() as session:
        count = users.hand_over(session, None, users.named(session, args.name))
    return f"Projects given to {args.name}: {count}."


def _remove(database: "Database", args: argparse.Namespace) -> str:
    from nedag_store import users

    with database.write() as session:
        user = users.named(session, args.name)
        if args.give_to is not None:
            users.hand_over(session, user.id, users.named(session, args.give_to))
        if users.owns_work(session, user) and not args.delete_work:
            raise NedagError(
                "user_owns_work",
                f"{user.name} owns projects or data. Pass them on with --give-to OTHER_USER, or "
                "delete them too with --delete-work.",
            )
        session.delete(user)
    return f"Removed {user.name}."


def _list(database: "Database", _args: argparse.Namespace) -> str:
    from nedag_store import users

    with database.read() as session:
        return "\n".join(users.names(session))


def _ask_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass.getpass("Password: ")
    if getpass.getpass("Once more: ") != password:
        raise NedagError("passwords_differ", "The two passwords differ. Try again.")
    return password
