"""The `adequa` command. Each subcommand is imported only when it is called."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from adequa import __version__
from adequa.cli.design_options import add_design_options
from adequa.cli.init_options import add_init_options, choices_from
from adequa.errors import InputError
from adequa.process_settings import settle_environment

BAD_INPUT = 2
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a narrow code page must not crash on α
    settle_environment()
    own, passed_on = _split(list(sys.argv[1:] if arguments is None else arguments))
    options = _parser().parse_args(own)
    try:
        return _dispatch(options, passed_on)
    except InputError as error:
        print(error, file=sys.stderr)
    except OSError as error:
        from adequa.pipeline.faults import describe_os_error, is_closed_pipe

        if is_closed_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        print(describe_os_error(error), file=sys.stderr)
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED
    return BAD_INPUT


def _split(arguments: list[str]) -> tuple[list[str], list[str]]:
    """What follows `--` in `adequa run` is Snakemake's."""
    if arguments[:1] == ["run"] and "--" in arguments:
        at = arguments.index("--")
        return arguments[:at], arguments[at + 1 :]
    return arguments, []


def _dispatch(options: argparse.Namespace, passed_on: list[str]) -> int:
    if options.command == "run":
        from adequa.cli.run import run

        return run(options.studies, options.directory, options.cores, options.slurm, passed_on)
    if options.command == "design":
        from adequa.cli.design import design

        return design(options)
    if options.command == "init":
        from adequa.cli.init import init

        return init(options.tables, choices_from(options), options.name, options.directory)
    if options.command == "open":
        from adequa.cli.open import open_page

        return open_page(options.directory, options.port, options.browser)
    if options.command == "predict":
        from adequa.cli.predict import predict

        return predict(options.study, options.table, options.model, options.directory)
    from adequa.cli.verify import verify

    return verify(options.path, options.rebuild)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="adequa",
        description="Validates regression models of lab data, and proves it in a report.",
        epilog="Start with: adequa init TABLE --response COLUMN, then: adequa run",
    )
    parser.add_argument("--version", action="version", version=f"adequa {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(
        name: str, purpose: str, in_project: bool = True, epilog: str = ""
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=f"Use it to {purpose}.", epilog=epilog)
        if in_project:
            sub.add_argument(
                "--directory", type=Path, default=Path(), metavar="DIR", help="the project (default: here)"
            )
        return sub

    page = command("open", "work on the project in your browser")
    page.add_argument("--port", type=int, default=0, metavar="N", help="the port (default: any free one)")
    page.add_argument("--no-browser", dest="browser", action="store_false", help="only print the address")

    add_init_options(command("init", "copy a table into the project and write a study file for it"))

    add_design_options(command("design", "plan the mixes, and write their lab sheet and study"))

    run = command("run", "build the reports", epilog="Arguments after -- go to Snakemake.")
    run.add_argument("studies", nargs="*", metavar="STUDY", help="names in config/studies (default: all)")
    run.add_argument("--cores", type=_cores, metavar="N", help="jobs to run at once (default: all cores)")
    run.add_argument("--slurm", action="store_true", help="submit each study to a Slurm cluster")

    verify = command("verify", "check a report against its audit record, and recompute it", in_project=False)
    verify.add_argument("path", type=Path, metavar="PATH", help="a report folder or a bundle")
    verify.add_argument(
        "--rebuild",
        type=Path,
        metavar="FOLDER",
        help="write the report as the data gives it into this new folder",
    )

    predict = command("predict", "apply a study's model to new rows, as CSV on standard output")
    predict.add_argument("study", metavar="STUDY", help="a name in config/studies")
    predict.add_argument("table", type=Path, metavar="TABLE", help="the new rows")
    predict.add_argument("--model", metavar="NAME", help="the model (default: the recommended one)")
    return parser


def _cores(text: str) -> int | None:
    if text == "all":
        return None
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of cores. Write 1, 2, ... or all.")
    return int(text)
