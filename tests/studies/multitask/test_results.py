import shutil
from pathlib import Path

import pandas as pd
import pytest

import activedac
from activedac import UserError

STORED = sorted((Path(__file__).parents[2] / "stored").glob("version*/multitask"))


@pytest.mark.parametrize("folder", STORED, ids=lambda folder: folder.parent.name)
def test_a_stored_folder_opens_whole(folder):
    results = activedac.load_results(folder)
    pd.testing.assert_frame_equal(results.significance, pd.read_csv(folder / "significance.csv"))
    assert set(results.classes["act"]) == set(results.data["acts"])
    assert len(results.epochs) == 3 * results.settings["trials"] * results.settings["epochs"]


def test_a_folder_without_its_tables_is_unfinished(tmp_path):
    shutil.copy(STORED[0] / "settings.json", tmp_path)
    with pytest.raises(UserError, match="unfinished"):
        activedac.load_results(tmp_path)
