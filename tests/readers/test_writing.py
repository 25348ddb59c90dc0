import csv
import json
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from activedac.errors import UserError
from activedac.readers import check_writable, read_table, write_table

FORMULAS = ["=1+1", "+cmd|x", "-- yes /", "@SUM(A1)", "\t=1", " =1", "-1+1"]
HARMLESS = ["+", "-", "-1.5", "+34", "-1e-3", "'tis", "a=b", "007", "NA", "#N/A"]
PIECES = [*FORMULAS, *HARMLESS, *"'\",;|\t\n\r\0\x1b\x85\u2028 é😀", "_x0041_", "_x005F", "text"]
cells = st.lists(st.sampled_from(PIECES), max_size=4).map("".join) | st.text(max_size=5)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl"])
@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(
    header=st.sampled_from([["text"], ["text", "act"], ["=a", "b, c", "d\ne"], ["a;b", "c"]]),
    table=st.lists(st.lists(cells, min_size=3, max_size=3), min_size=1, max_size=5),
)
def test_what_is_written_reads_back(suffix, tmp_path_factory, header, table):
    table = [row[: len(header)] for row in [*table, ["x"] * 3]]
    path = tmp_path_factory.getbasetemp() / f"round_trip{suffix}"
    write_table(pd.DataFrame(table, columns=header), path)
    back = read_table(path)
    assert list(back.columns) == header
    assert back.to_numpy().tolist() == [row for row in table if "".join(row).strip()]


def test_only_formulas_are_escaped(tmp_path):
    frame = pd.DataFrame({"=name": FORMULAS + HARMLESS})
    write_table(frame, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="", encoding="utf-8-sig") as file:
        written = [row[0] for row in csv.reader(file)]
    assert written == [f"'{text}" for text in ["=name", *FORMULAS]] + HARMLESS
    write_table(frame, tmp_path / "a.xlsx")
    column = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert [cell.value for cell in column] == ["=name", *FORMULAS, *HARMLESS]
    assert {cell.data_type for cell in column} == {"s"}


def test_numbers_stay_numbers(tmp_path):
    frame = pd.DataFrame({"id": [1, 2], "confidence": np.array([0.1, np.nan], dtype=np.float32)})
    write_table(frame, tmp_path / "a.jsonl")
    assert list(map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines())) == [
        {"id": 1, "confidence": 0.1},
        {"id": 2, "confidence": None},
    ]


def test_a_refused_write_leaves_the_old_file(tmp_path, save):
    path = save("a.xlsx", "old")
    with pytest.raises(UserError, match="32,767 characters"):
        write_table(pd.DataFrame({"text": ["x" * 40_000]}), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_check_writable(tmp_path, save):
    check_writable(tmp_path / "new/a.CSV")
    for path in (tmp_path, tmp_path / "a.pdf", save("file", "") / "a.csv"):
        with pytest.raises(UserError):
            check_writable(path)


def test_an_answer_sheet(save):
    sheet = read_table(save("a.csv", "Batch 3\nID;Dialogue Act\n\n4;ask\n9;\n"), ("id", "act"))
    assert sheet.to_dict("list") == {"id": ["4", "9"], "act": ["ask", ""]}
    with pytest.raises(UserError, match="no column 'act'"):
        read_table(save("a.csv", "id,predicted_act\n4,ask\n"), ("id", "act"))


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
def test_a_byte_order_mark_tells_excel_the_encoding(name, tmp_path):
    frame = pd.DataFrame({"act": ["Negación"]})
    write_table(frame, tmp_path / name)
    assert (tmp_path / name).read_bytes() == "\ufeffact\nNegación\n".encode()
    write_table(frame, tmp_path / name, for_excel=False)
    assert (tmp_path / name).read_bytes() == "act\nNegación\n".encode()


FULL_DISK = """
import resource, signal, sys
import pandas as pd
from activedac.errors import UserError
from activedac.readers import write_table

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
for name, rows, limit in [("a.csv", 5000, 20_000), ("a.xlsx", 5000, 20_000), ("a.xlsx", 1, 2000)]:
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
    try:
        write_table(pd.DataFrame({"text": ["some words"] * rows}), f"{sys.argv[1]}/{name}")
    except UserError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_gives_one_clear_error(tmp_path):
    command = [sys.executable, "-B", "-c", FULL_DISK, tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.stderr == ""
    assert result.stdout.count("Free some space") == 3
    assert not list(tmp_path.iterdir())
