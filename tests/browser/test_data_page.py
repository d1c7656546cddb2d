"""The Data page in a real browser."""

import csv
import io
import json
import re

import openpyxl
from playwright.sync_api import expect

import bpviz
from bpviz.sources.experiment_file import write_run
from tests.browser.actions import at_rest, click, open_list, reload
from tests.harness import PLAYER

IMAGE, LINK = "![x](http://127.0.0.1:9/x.png)", "<a href='http://127.0.0.1:9'>b</a>"
TABLE = f"No;{IMAGE};town;kind\n" + "".join(
    f"{n};{n % 2 * 5 + n % 3},5;{'AB'[n % 4 // 2]};{[LINK, '=1+1'][n % 2]}\n" for n in range(1, 41)
)


def open_page(visit):
    page = visit("/data", wait_for='[data-testid="stDataFrame"]')
    return page, page.get_by_test_id("stMain")


def upload(main, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    main.locator("input[type=file]").set_input_files(file)


def go(main, part):
    main.get_by_text(part, exact=True).click()


def pick(page, label, option):
    open_list(page.get_by_test_id("stMain").get_by_role("combobox", name=label))
    page.get_by_role("option", name=option, exact=True).click()


def test_upload_refusal_prediction_and_forward_pass(visit):
    page, main = open_page(visit)
    upload(main, "mine.csv", TABLE)
    expect(main).to_contain_text("40 rows, 3 inputs")
    expect(main).to_contain_text("“No” is left out")
    expect(main.locator(".legend")).to_contain_text(LINK)
    expect(open_page(visit)[1]).to_contain_text("150 rows")  # another visitor

    upload(main, "bad.csv", "a;k\n05.01;x\n04.09;y\n")
    expect(main.get_by_role("alert")).to_contain_text("Cell A2")
    main.get_by_text("Back to the earlier data").click()
    expect(main).to_contain_text("40 rows, 3 inputs")

    go(main, "Predict")
    expect(main.get_by_test_id("stMetricValue")).to_contain_text("a href")
    field = main.get_by_test_id("stTextInput").locator("input")
    field.fill("9,5")
    field.press("Enter")
    expect(main.get_by_test_id("stMetricValue")).to_have_text("=1+1")
    expect(main.get_by_role("alert")).to_contain_text("Outside the training range")
    expect(main.locator("img[src*='x.png'], a[href*=':9']")).to_have_count(0)
    main.get_by_text("Step through the forward pass").click()
    expect(page.locator(PLAYER)).to_contain_text("9.5")


def test_select_boxes_show_the_new_names(visit):
    _, main = open_page(visit)
    boxes = main.get_by_test_id("stSelectbox").get_by_role("combobox")

    def table(letter):
        rows = "".join(f"{n % 7},5;{n % 5},5;{n % 4},5;{n % 3},5\n" for n in range(24))
        return f"{letter}a;{letter}b;y1;y2\n{rows}"

    for letter in "pq":
        upload(main, "mine.csv", table(letter))
        expect(main.get_by_test_id("stMultiSelect").last).to_contain_text(f"{letter}b")
        expect(boxes.nth(-2)).to_have_value(re.compile(f"{letter}[ab]"))
        expect(boxes.first).to_have_value("y1")


def test_a_pasted_table_can_be_read_another_way(visit):
    page, main = open_page(visit)
    go(main, "Paste")
    main.locator("textarea").fill("a\tb\n" + "".join(f"{n % 5},5\t{n * n}\n" for n in range(24)))
    main.get_by_text("Use this table").click()
    expect(main).to_contain_text("What do you want to predict?")
    main.get_by_role("button", name="b", exact=True).click()
    expect(main).to_contain_text("The numeric target is “b”")
    pick(page, "Task", "a series in time")
    expect(main).to_contain_text("A series of 24 values")
    go(main, "Results")
    expect(main).to_contain_text("repeating the last value", ignore_case=True)
    main.get_by_role("button", name="Results chapter").click()
    for program, ending in (("Word", ".docx"), ("Excel", ".xlsx")):
        with main.page.expect_download() as download:
            page.get_by_role("button", name=f"Results in {program}").click()
        assert download.value.suggested_filename.endswith(ending)
        assert download.value.path().read_bytes().startswith(b"PK")
    page.keyboard.press("Escape")
    go(main, "Table")
    go(main, "Type")
    expect(main).to_contain_text("Names in the first row")
    at_rest(page)
    main.get_by_text("Use this table").click()
    expect(main).to_contain_text("4 rows, 2 inputs")


def test_a_saved_run_answers_a_file_with_its_stored_weights(visit):
    document = json.loads(write_run(bpviz.train(bpviz.load("engel"))))
    document["final_weights"][-1] = [[1.0]] + [[0.0]] * 8  # always the largest training target
    largest = bpviz.train(bpviz.load("engel")).plan.patterns.target_scaling.invert(1.0)[0]
    page, main = open_page(visit)
    upload(main, "run.json", json.dumps(document))
    expect(main).to_contain_text("235 rows")
    go(main, "Predict")
    go(main, "A file")
    expect(main).to_contain_text("A table of new rows")
    upload(main, "new.csv", "income\n500\n99999\n")
    expect(main).to_contain_text("outside the training range: 1")
    with page.expect_download() as download:
        main.get_by_text("Download CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [float(row["food spending"]) for row in rows] == [largest, largest]


HOUSES = "Rumah di Bogor\nNama;Harga;Luas;Kamar\n" + "".join(
    f"Rumah {n}x;{500 + n * n};{40 + n * 7 % 23};{2 + n * 5 % 11}\n" for n in range(20)
)


def test_the_target_is_asked_for_and_rows_and_roles_can_be_corrected(visit):
    page, main = open_page(visit)
    upload(main, "houses.csv", HOUSES + "Total;1;2;3\n")
    expect(main).to_contain_text("What do you want to predict?")
    reload(page)
    click(page, "Harga")
    expect(main).to_contain_text("20 rows, 2 inputs. The numeric target is “Harga”")
    sheet = main.get_by_test_id("stDataFrame").first
    for mark in ("1 · skipped", "2 · header", "3 · data", "A · ID", "B · target", "C · input"):
        expect(sheet).to_contain_text(mark)

    main.get_by_label("Rows (click or type)").fill("23")
    click(page, "Take back")
    expect(main).to_contain_text("21 rows, 2 inputs")
    at_rest(page)
    sheet.click(position={"x": 230, "y": 38 + 28 * 3 + 14})
    at_rest(page)
    expect(main.get_by_label("Rows (click or type)")).to_have_value("4")
    click(page, "Leave out")
    expect(sheet).to_contain_text("4 · skipped")
    pick(page, "Column", "Kamar")
    at_rest(page)
    pick(page, "Its role", "not used")
    expect(main).to_contain_text("20 rows, 1 input")
    reload(page)
    expect(main).to_contain_text("Left out by your choice: row 4")
    go(main, "Results")
    expect(main.get_by_test_id("stDataFrame").last).to_contain_text("Rumah 0x")


def test_one_click_fills_a_gap(visit):
    page, main = open_page(visit)
    years = "".join(f"{year};{year % 7},5\n" for year in range(2000, 2021) if year != 2005)
    upload(main, "years.csv", "Tahun;Panen\n" + years)
    expect(main.get_by_role("alert")).to_contain_text("between cells A6 and A7")
    click(page, "Fill gaps from earlier values")
    expect(main).to_contain_text("A series of 21 values")


def test_predicting_offers_the_sheet_and_the_id_column(visit):
    book = openpyxl.Workbook()
    for sheet, town in ((book.active, "Bogor"), (book.create_sheet("Uji"), "Depok")):
        for row in [["Nama", "town", "income"], *([f"Ani {n}x", town, 500 + n] for n in range(6))]:
            sheet.append(row)
    book.save(content := io.BytesIO())
    page = visit("/data?data=engel", wait_for='[data-testid="stDataFrame"]')
    main = page.get_by_test_id("stMain")
    go(main, "Predict")
    go(main, "A file")
    expect(main).to_contain_text("A table of new rows")
    file = {"name": "new.xlsx", "mimeType": "text/plain", "buffer": content.getvalue()}
    main.locator("input[type=file]").set_input_files(file)
    answers = main.get_by_test_id("stDataFrame")
    expect(answers).to_contain_text("Ani 0x")
    pick(page, "Sheet", "Uji")
    expect(main).to_contain_text("“Uji” was read")
    at_rest(page)
    pick(page, "ID or name beside each answer", "town")
    expect(answers).to_contain_text("Depok")
