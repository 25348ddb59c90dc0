"""`activedac predict`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from activedac.cli.data_options import with_read_options
from activedac.cli.model_files import check_spares_inputs, load_data_or_project
from activedac.errors import UserError

if TYPE_CHECKING:
    from activedac.readers import ReadOptions


@with_read_options
def command(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file that `train` wrote.")],
    data: Annotated[str, typer.Argument(metavar="DATA", help="A corpus, file, folder or project.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv, .tsv, .xlsx or .jsonl file.")],
    read_options: "ReadOptions",
) -> None:
    """Write the data's columns, then predicted_act and confidence."""
    from activedac.classifier import load_model
    from activedac.classifier.inputs import utterances_of
    from activedac.readers import check_writable, write_table
    from activedac.readers.assemble import counted
    from activedac.readers.columns import listed

    out = out.expanduser()
    check_spares_inputs(out, data, model, read_options.side_table)
    check_writable(out)
    classifier = load_model(model)
    corpus = load_data_or_project(data, read_options)
    dense_names = classifier.model_.dense_names
    utterances = utterances_of(corpus, dense_names)
    if dense_names and utterances.dense is None:
        if read_options.dense_columns or read_options.side_table:
            raise UserError(
                f"The model's dense columns are {listed(dense_names)}. Use those names."
            )
        print(f"The data lacks the dense columns {listed(dense_names)}, so only its text is used.")
    acts, confidence = classifier.predict_with_confidence(utterances)

    table, added = corpus.table, {"predicted_act": acts, "confidence": confidence.round(4)}
    for name in filter(table.columns.__contains__, added):
        kept_as = f"input_{name}"
        while kept_as in table:
            kept_as = f"input_{kept_as}"
        table = table.rename(columns={name: kept_as})
        print(f"The data's own column {name} is kept as {kept_as}.")
    write_table(table.assign(**added).sort_index(), out)
    print(f"Wrote {counted(len(table), 'prediction')} to {out}.")
