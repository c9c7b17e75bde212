"""scan4mc compare DATA..."""

import argparse
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scan4mc.cli.labelled_options import (
    DATA_HELP,
    SCORE_TABLE_HELP,
    add_labelled_options,
    as_tsv,
    chosen_sets,
    files_of_sets,
    print_rows,
)
from scan4mc.cli.options import add_quiet_option, add_threads_option, compile_notice, tell
from scan4mc.core.errors import InputError, OutputError
from scan4mc.core.files import STDIO, refuse_overwriting, staged, write_errors

if TYPE_CHECKING:
    from scan4mc.analysis.labelled_sets import LabelledSet

_PAGE, _TABLE = ".html", ".tsv"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", metavar="DATA", help=f"{DATA_HELP}; manavalan names all its sets")
    parser.add_argument(
        "--methods",
        "--method",
        action="append",
        default=[],
        metavar="NAME,NAME",
        help="or `all` (default: those whose weights ship); may be repeated",
    )
    parser.add_argument(
        "--model", action="append", default=[], metavar="FILE", help="a model file; may be repeated"
    )
    parser.add_argument(
        "--score-table",
        action="append",
        default=[],
        metavar="TABLE",
        help=f"{SCORE_TABLE_HELP}; may be repeated",
    )
    parser.add_argument("--species", metavar="NAME", help="whose models to use (default: each set's own)")
    parser.add_argument(
        "-o", "--output", action="append", default=[], metavar="FILE", help=".html or .tsv; may be repeated"
    )
    parser.add_argument("--figures", metavar="DIR", help="save each figure of the page there as SVG")
    parser.add_argument(
        "--keep-trained", action="store_true", help="keep windows that a model was trained on"
    )
    add_labelled_options(parser)
    page = parser.add_argument_group("more analyses, for the page")
    page.add_argument("--transfer", action="store_true", help="each species' model on every set")
    page.add_argument("--grid", action="store_true", help="Meta-4mCpred's 14 feature sets by 6 classifiers")
    page.add_argument("--tsne", action="store_true", help="t-SNE of Meta-4mCpred's 56 features")
    add_threads_option(parser)
    add_quiet_option(parser)


def _analyses(args: argparse.Namespace, sets: list["LabelledSet"]) -> dict[str, Any]:
    from scan4mc.analysis.comparison import transfer_matrix
    from scan4mc.analysis.entrants import resolve_methods
    from scan4mc.models.info import DEFAULT_METHOD

    analyses: dict[str, Any] = {}
    if args.grid or args.tsne:
        from scan4mc.analysis.feature_study import FeatureStudy

        studies = [FeatureStudy(data, seed=args.seed, progress=not args.quiet) for data in sets]
        analyses |= {"grids": studies if args.grid else (), "tsne": studies if args.tsne else ()}
    if args.transfer:
        analyses["transfers"] = [
            transfer_matrix(list(sets), method, keep_trained=args.keep_trained, progress=not args.quiet)
            for method in resolve_methods(args.methods or DEFAULT_METHOD)
        ]
    return analyses


def run(args: argparse.Namespace) -> None:
    from scan4mc.analysis.comparison import compare
    from scan4mc.analysis.score_tables import read_score_table

    suffixes = {output: Path(output).suffix.lower() for output in args.output}
    if unknown := [output for output, suffix in suffixes.items() if suffix not in (_PAGE, _TABLE)]:
        raise OutputError(f"cannot tell the format of {unknown[0]}: name it {_PAGE} or {_TABLE}")
    if _PAGE in suffixes.values() or args.figures is not None:
        from scan4mc.analysis.comparison_page import write_comparison_page
    elif args.transfer or args.grid or args.tsne:
        raise InputError(
            "--transfer, --grid and --tsne are shown on the page. Add -o FILE.html or --figures."
        )
    if args.figures is not None and Path(args.figures).is_file():
        raise OutputError(f"{args.figures} is a file, and --figures takes a folder")
    refuse_overwriting(
        [STDIO, *args.output], [*args.data, *args.model, *args.score_table, *files_of_sets(args)]
    )

    with compile_notice(args), ExitStack() as stack:
        # Staged first, so that an output that cannot be written is refused before the work.
        drafts = {output: stack.enter_context(staged(output)) for output in args.output}
        sets = chosen_sets(args, args.data)
        tables = {file: read_score_table(file) for file in args.score_table}
        analyses = _analyses(args, sets)
        comparisons = compare(
            list(sets),
            args.methods,
            models={**{file: file for file in args.model}, **tables},
            train=args.train,
            trained_on=args.trained_on,
            species=args.species,
            folds=args.folds,
            keep_trained=args.keep_trained,
            min_score=args.min_score,
            max_pvalue=args.max_pvalue,
            seed=args.seed,
            progress=not args.quiet,
        )
        rows = [row for comparison in comparisons for row in comparison.rows()]
        for output, draft in drafts.items():
            with write_errors(output):
                if suffixes[output] == _PAGE:
                    write_comparison_page(comparisons, draft, figures=args.figures, **analyses)
                else:
                    draft.write_text(as_tsv(rows), "utf-8", "replace")
        if args.figures is not None and _PAGE not in suffixes.values():
            write_comparison_page(comparisons, None, figures=args.figures, **analyses)
    print_rows(rows)
    for comparison in comparisons:
        tell(args, str(comparison.data))
