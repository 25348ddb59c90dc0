"""`activedac export`: every utterance, with labels and predictions."""

from activedac.cli import project_options as options
from activedac.cli.project_options import say
from activedac.project import Store, answers


def command(project: options.Project, out: options.Out, force: options.Force = False) -> None:
    """Write every utterance: people's labels in act, the model's in predicted_act."""
    from activedac.project.exporting import export
    from activedac.project.sheet_reading import check_replaceable
    from activedac.readers import check_writable
    from activedac.readers.assemble import counted

    with Store.open(project) as store:
        check_replaceable(store, out, force)
        check_writable(out)
        predicted = export(store, out)
        counts = answers.progress(store)
    say(
        f"Wrote {counted(counts['total'], 'utterance')} to {out}: {counts['labelled']:,} with an "
        f"act, {predicted:,} with a prediction."
    )
    if not predicted and counts["labelled"] < counts["total"]:
        say("Predictions start once two different acts have been given.")
