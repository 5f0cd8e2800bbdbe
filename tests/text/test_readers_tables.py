"""Separators, headers, text columns and labels."""

import csv
import io
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from explorer.core.errors import ExplorerError
from tests.text.reading import ods, open_document, read, save, texts, xlsx

TEXTS = [
    "The soup was cold, sadly",
    'She said "more bread" twice',
    "Fine fish; small plates",
    "We will be back soon",
]
LABELS = ["bad", "good", "bad", "good"]
HEADER = ["Nummer", "Meinung", "Urteil"]
ROWS = [[number, text, label] for number, (text, label) in enumerate(zip(TEXTS, LABELS, strict=True), 1)]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def written(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def labels(documents):
    return documents.metadata[documents.label_column]


FORMS = {
    "plain.csv": written([HEADER, *ROWS]),
    "no header.csv": written(ROWS),
    "all quoted.csv": written([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "backslashes.csv": written([HEADER, *ROWS], quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "never quoted.csv": "\n".join(",".join(map(str, row)) for row in [HEADER, *ROWS]),
    "spaced.csv": written([HEADER, *ROWS], quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "semicolons.csv": written([HEADER, *ROWS], delimiter=";"),
    "bars.csv": written([HEADER, *ROWS], delimiter="|"),
    "commas.tsv": written([HEADER, *ROWS]),
    "hint.csv": "sep=;\r\n" + written([HEADER, *ROWS], delimiter=";"),
    "title.csv": written([["What our guests said about us"], [], HEADER, *ROWS]),
    "title, no header.csv": written([["What our guests said about us", "", ""], [], *ROWS]),
    "notes.csv": written([["Exported", "2026-01-05"], ["By", "the till"], [], HEADER, *ROWS]),
    "comment.csv": "# made on Monday, by the till, for us\n" + written([HEADER, *ROWS]),
    "gaps.csv": written(
        [["", *HEADER, ""], *(row for filled in ROWS for row in (["", *filled, ""], [""] * 5))]
    ),
    "joined.csv": written([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "pandas.csv": written([["", 0, 1], *ROWS]),
    "from R.tsv": written([HEADER[1:], *ROWS], delimiter="\t"),
    "label first.csv": written([["ART", "Meinung"], *zip(LABELS, TEXTS, strict=True)]),
    "unicode text.txt": written([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "no suffix": "".join(f"{label}\t{text}\n" for _, text, label in ROWS),
    "questions.csv": written([["Zeit", "What did you think of the meal?", "Was it good or bad?"], *ROWS]),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "lists.jsonl": "\n".join(map(json.dumps, ROWS)),
    "nested.jsonl": "\n".join(json.dumps({"post": record, "tags": []}) for record in RECORDS),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}),
    "by id.json": json.dumps({f"r{number}": record for number, record in enumerate(RECORDS)}),
    "pandas.json": json.dumps(
        {name: {n: record[name] for n, record in enumerate(RECORDS)} for name in HEADER}
    ),
    "columns.json": json.dumps({name: [record[name] for record in RECORDS] for name in HEADER}),
    "book.ods": ods({"About": [["Made by the till today"]], "Data": [["Guests"], HEADER, *ROWS]}),
}


@pytest.mark.parametrize("name", FORMS)
def test_one_table_saved_in_many_ways(tmp_path, name):
    documents = read(save(tmp_path / name, FORMS[name]))
    assert (texts(documents), labels(documents)) == (TEXTS, LABELS)


def test_tabs_in_a_csv_and_a_stray_quote(inputs):
    documents = read(inputs / "tabs-named.csv")
    assert texts(documents) == [
        "ripe plums, sweet pears",
        '"fresh leeks, firm beets',
        "sour plums, hard pears",
    ]
    assert (documents.files[0].text_columns, documents.label_column) == (("text",), "label")


def test_excel_semicolons_with_title_rows(inputs):
    documents = read(inputs / "excel-semicolons.csv")
    assert texts(documents) == ["Schöne Größe; gute Qualität", "Späte Lieferung\nschöne Farbe"]
    assert documents.metadata["Note"] == ["gut", "mäßig"]


@pytest.mark.parametrize("header", ["", "id\ttext\tlabel\n"])
def test_two_stray_quotes_do_not_pair_up_across_rows(tmp_path, header):
    rows = ['"never closed at all', "a row in between", 'the nail is 5"', '"Up" is a film']
    content = header + "".join(f"{number}\t{text}\tx\n" for number, text in enumerate(rows))
    assert texts(read(save(tmp_path / "a.tsv", content))) == rows


@given(
    cells=st.lists(st.text('ab ,;|\t"\n\\é한', max_size=12), min_size=3, max_size=8),
    separator=st.sampled_from(",;|\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
@example(cells=["\t"] * 3, separator=",", quoting=csv.QUOTE_MINIMAL)
@example(cells=["", "", "\n\t"], separator="\t", quoting=csv.QUOTE_MINIMAL)
def test_whatever_the_csv_module_writes_comes_back(tmp_path_factory, cells, separator, quoting):
    expected = [f"it was{cell}." for cell in cells]
    content = written([["id", "text"], *enumerate(expected)], delimiter=separator, quoting=quoting)
    assert (
        texts(read(save(tmp_path_factory.mktemp("table") / "a.csv", content), encoding="utf-8")) == expected
    )


@pytest.mark.parametrize("header", ["", "text\n", "Meinung\n"])
@pytest.mark.parametrize("quoted", [False, True])
def test_a_single_column_is_not_cut_at_its_commas(tmp_path, header, quoted):
    rows = ["Well, the soup was very cold", "Yes, we liked it, on the whole", "Sadly, the fish was too dry"]
    content = header + (written([[row] for row in rows]) if quoted else "\n".join(rows))
    assert texts(read(save(tmp_path / "a.csv", content))) == rows


@pytest.mark.parametrize(
    "line",
    [
        "\tThe otter swam {} miles.",
        "{}.\tThe otter swam far.",
        "•\tItem {} is here",
        "One, two, {}",
        "1:{}\tAnd so it was",
    ],
)
def test_prose_with_tabs_or_commas_is_not_a_table(tmp_path, line):
    text = "\n".join(line.format(number) for number in range(9))
    assert texts(read(save(tmp_path / "a.txt", text))) == [text]


def test_all_prose_columns_are_joined_and_the_rest_is_metadata(tmp_path):
    header = ["title", "when", "who", "file", "Bericht", "link", "mood"]
    rows = [
        [
            f"Day {word}",
            f"Mon Apr 0{n} 22:19:45 PDT 2009",
            f"Guest {word}",
            f"{n}.txt",
            text,
            f"http://a.test/{n}",
            label,
        ]
        for (n, text, label), word in zip(ROWS, ["one", "two", "three", "four"], strict=True)
    ]
    documents = read(save(tmp_path / "a.csv", written([header, *rows])))
    assert documents.text(0) == f"Day one\n{TEXTS[0]}"
    assert list(documents.metadata) == ["file", "when", "who", "file (4)", "link", "mood"]
    assert labels(documents) == LABELS


@pytest.mark.parametrize("header", [[], [["Nummer", "Meinung"]]])
def test_an_answer_that_sounds_like_a_name_is_not_the_header(tmp_path, header):
    answers = ["No comment", "Good review", *TEXTS]
    assert texts(read(save(tmp_path / "a.csv", written([*header, *enumerate(answers, 1)])))) == answers


def test_text_without_spaces_is_prose(tmp_path):
    rows = [
        ["佐藤", "今日は図書館で本を読みました", "学生喜欢听音乐和看书"],
        ["鈴木", "明日は海へ泳ぎに行きます", "老师每天早上喝绿茶"],
    ]
    assert texts(read(save(tmp_path / "a.csv", written(rows)))) == ["\n".join(row[1:]) for row in rows]


def test_a_column_that_starts_late_a_sorted_label_and_a_huge_cell(tmp_path):
    rows = [[f"Report number {n} is in", "", "early"] for n in range(3000)]
    rows += [[f"Report number {n} is in", f"Seen by clerk {n}", "late"] for n in range(3000)]
    rows.append(["many words\n" * 50_000 + "end", "NA", "late"])
    documents = read(save(tmp_path / "a.csv", written([["Bericht", "Zusatz", "Zeit"], *rows])))
    assert texts(documents) == ["\n".join(row[:2]).removesuffix("NA").strip() for row in rows]
    assert documents.label_column == "Zeit"


def test_spellings_of_one_label_are_one_class(tmp_path):
    rows = zip(TEXTS * 2, ["good", "good", "Good", "good.", "bad", "bad", " BAD ", "ｂａｄ"], strict=True)
    assert (
        labels(read(save(tmp_path / "a.csv", written([["text", "label"], *rows]))))
        == ["good"] * 4 + ["bad"] * 4
    )


def test_columns_are_chosen_by_name_or_number(tmp_path):
    path = save(tmp_path / "a.csv", FORMS["plain.csv"])
    documents = read(path, text_columns=("urteil", "2"), label_column="1")
    assert (documents.text(0), labels(documents)) == (f"bad\n{TEXTS[0]}", ["1", "2", "3", "4"])
    for wrong in ({"text_columns": ("Text",)}, {"text_columns": ("4",)}, {"label_column": "Text"}):
        with pytest.raises(ExplorerError, match="1 “Nummer”, 2 “Meinung”, 3 “Urteil”"):
            read(path, **wrong)
    with pytest.raises(ExplorerError, match="both the text and the label"):
        read(path, text_columns=("2",), label_column="Meinung")


def test_tables_and_prose_share_a_folder(tmp_path):
    save(tmp_path / "a.txt", "Before")
    save(tmp_path / "b.csv", FORMS["plain.csv"])
    save(tmp_path / "c.csv", "id,text\n1,Other words here\n")
    assert read(tmp_path).metadata["Urteil"] == ["", *LABELS, ""]
    assert [file.name for file in read(tmp_path, text_columns=("Meinung",)).skipped] == ["c.csv"]
    with pytest.raises(ExplorerError, match="no column “Absent”"):
        read(tmp_path, text_columns=("Absent",))


def test_every_sheet_is_read_and_whole_numbers_stay_whole(tmp_path):
    documents = read(save(tmp_path / "a.ods", ods({"May": [HEADER, *ROWS[:2]], "June": [HEADER, *ROWS[2:]]})))
    assert texts(documents) == TEXTS
    assert documents.metadata["sheet"] == ["May", "May", "June", "June"]
    assert documents.metadata["Nummer"] == ["1", "2", "3", "4"]


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_takes_the_memory(tmp_path):
    with pytest.raises(ExplorerError, match="stray cells"):
        read(save(tmp_path / "a.xlsx", xlsx({"A1": "some words", "XFD1048576": "x"})))


@pytest.mark.parametrize("filled", [False, True])
def test_repeated_rows_count_towards_the_limit_only_when_filled(tmp_path, filled):
    cell = '<table:table-cell office:value-type="string"><text:p>some words here</text:p></table:table-cell>'
    again = cell if filled else "<table:table-cell/>"
    rows = f"<table:table-row>{cell}</table:table-row>"
    rows += f'<table:table-row table:number-rows-repeated="1000000">{again * 90}</table:table-row>'
    sheet = f'<table:table table:name="A">{rows}</table:table>'
    path = save(tmp_path / "a.ods", open_document("spreadsheet", sheet))
    if filled:
        with pytest.raises(ExplorerError, match="spans more than"):
            read(path)
    else:
        assert texts(read(path)) == ["some words here"]


@pytest.mark.parametrize(
    ("name", "count", "classes", "text_columns"),
    [
        ("labelled/SMSSpamCollection", 5574, 2, 1),
        ("labelled/spam.csv", 5572, 2, 1),
        ("labelled/ag_news_test.csv", 7600, 4, 2),
        ("documents/ag_news.xlsx", 1000, 4, 2),
        ("korean/nsmc-200k.tsv.gz", 200_000, 2, 1),
    ],
)
def test_published_tables(data_dir, name, count, classes, text_columns):
    documents = read(data_dir / name)
    assert (len(documents), len(set(labels(documents)))) == (count, classes)
    assert len(documents.files[0].text_columns) == text_columns
