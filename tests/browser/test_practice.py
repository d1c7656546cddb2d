import re

from playwright.sync_api import expect

from bpviz.lessons import lessons
from bpviz.practice import exercise
from tests.browser.actions import at_rest, click, reload, select, upload
from tests.harness import PLAYER
from tests.practice.sheets import blank_sheets, filled
from tests.practice.student import Student
from tests.practice.test_assignments import PRINTED, answered
from tests.practice.test_homework import SLIDE


def line(page, name):
    return page.locator(f".st-key-line_{name}")


def test_a_mistake_is_named_and_the_answers_survive_a_page_switch(visit):
    page = visit("/practice", wait_for=".givens math")
    sheet = Student(1, mistake="bias_forgotten", on="y_in").solve(exercise(1, 1))
    for (quantity, layer, _, unit), text in list(sheet.items())[:6]:
        box = line(page, f"{quantity}_{layer}_-_{unit}").get_by_role("textbox")
        box.fill(text.replace(".", ","))
        box.press("Tab")
    expect(line(page, "y_2_-_1")).to_contain_text("Right method")
    expect(page.locator(".note.wrong")).to_contain_text("The bias is forgotten")
    expect(page.locator(".note.wrong .equation")).to_have_count(2)

    for formulas, label in enumerate(("Hint", "Formula", "Worked line")):
        line(page, "z_1_-_1").get_by_role("button", name=label).click()
        expect(page.locator(".st-key-note_z_1_-_1 .equation")).to_have_count(formulas)

    page.get_by_role("button", name="Step through it").click()
    page.wait_for_selector(PLAYER)
    page.get_by_role("link", name="Practice").click()
    expected = sheet["y_in", 2, None, 1].replace(".", ",")
    expect(line(page, "y_in_2_-_1").get_by_role("textbox")).to_have_value(expected)


def test_a_lecturer_makes_sheets_and_marks_them(visit):
    page = visit("/practice", wait_for=".givens math")
    page.get_by_role("radio", name="For the lecturer").click()
    expect(page.get_by_text("practice and not an exam")).to_be_visible()
    page.get_by_label("Student numbers").fill("2110001\n2110002")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Students: 2")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download worksheets").click()
    student = Student(1, mistake="half", on="E")
    files = [
        (name, filled(blank, student))
        for name, blank in blank_sheets(download.value.path().read_bytes())
    ]
    files.append(("broken.xlsx", b"PK\3\4"))
    uploads = [{"name": name, "mimeType": "", "buffer": content} for name, content in files]
    page.locator("input[type=file]").set_input_files(uploads)
    expect(page.get_by_text("Marked: 2 of 3 sheets")).to_be_visible()
    expect(page.locator(".note.wrong")).to_contain_text("The ½ is misplaced")

    page.get_by_role("radio", name="Check a file").click()
    expect(page.get_by_text("names its own exercise")).to_be_visible()
    expect(page.get_by_text("Marked:")).to_have_count(0)
    page.locator("input[type=file]").set_input_files(uploads[0])
    expect(page.get_by_text("29 of 30 right in method")).to_be_visible()


def test_a_lecturer_sets_six_weights_of_a_books_problem_and_sees_each_lines_share(visit):
    page = visit("/practice", wait_for=".givens math")
    main = page.get_by_test_id("stMain")
    click(page, "For the lecturer", "radio")
    select(page, "Problem", "My own problem")
    click(page, "New problem")
    main.get_by_label("Network, such").fill("2-2-2")
    main.get_by_role("textbox", name="Learning rate").fill("0.5")
    click(page, "Matrices", "radio")
    main.get_by_label("x: one pattern").fill("0.05 0.10")
    main.get_by_label("t: its targets").fill("0.01 0.99")
    main.get_by_label("V: 3 × 2").fill("0.35 0.35\n0.15 0.25\n0.2 0.3")
    main.get_by_label("W: 3 × 2").fill("[0.6 0.6; 0.4 0.5; 0.45 0.55]")
    click(page, "Boxes", "radio")
    expect(main.get_by_label("z₂ → y₁")).to_have_value("0.45")
    click(page, "Use this problem")
    for count, weight in enumerate(("w₁₁", "w₂₁", "w₁₂", "w₂₂", "v₁₁", "v₂₁"), start=1):
        main.get_by_role("combobox", name="Lines that are asked").fill(f"{weight} (new)")
        page.get_by_role("option", name=f"{weight} (new)").click()
        expect(main).to_contain_text(f"Lines: {count} of 39")
    page.keyboard.press("Escape")
    click(page, "The same for all", "radio")
    expect(main).to_contain_text("With no list")
    reload(page)
    with page.expect_download() as download:
        click(page, "Download worksheets")
    [(_, blank)] = blank_sheets(download.value.path().read_bytes())
    right = answered(blank, lambda _, line: PRINTED[line], B1="Ani")
    wrong = answered(blank, lambda _, line: PRINTED[line], B1="Budi", B6="0.9")
    upload(page, ("ani.xlsx", right), ("budi.xlsx", wrong))
    expect(main).to_contain_text("Marked: 2 of 2")
    shares = main.get_by_test_id("stDataFrame").nth(1)
    expect(shares.get_by_test_id("glide-cell-1-0")).to_have_text("50")
    expect(shares.get_by_test_id("glide-cell-1-1")).to_have_text("100")

    page.get_by_role("button", name="Type a problem").click()
    expect(page.get_by_role("dialog").get_by_label("z₂ → y₁")).to_have_value("0.45")


def test_every_lesson_predicts_runs_and_explains(visit):
    page = visit("/lessons", wait_for="text=Predict")
    for lesson in lessons().values():
        choice = lesson.choices[lesson.right]["en"]
        expect(page.get_by_text(lesson.question["en"])).to_be_visible()
        expect(page.get_by_role("heading", name="Why")).to_have_count(0)
        page.get_by_test_id("stRadio").get_by_text(choice, exact=True).click()
        page.get_by_role("button", name="Run it").click()
        expect(page.get_by_text(f"As you predicted: {choice}")).to_be_visible()
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        expect(page.get_by_role("button", name="Open this experiment")).to_be_visible()
        page.get_by_role("button", name="Next").click()

    with page.expect_download() as download:
        page.get_by_role("button", name="Download it").click()
    printed = page.context.new_page()
    printed.set_content(download.value.path().read_text("utf-8"))
    assert len(re.findall(rb"/Type\s*/Page\b", printed.pdf(prefer_css_page_size=True))) == 1


def test_a_lesson_ends_in_its_experiment(visit):
    page = visit("/lessons", wait_for="text=Predict")
    page.get_by_text("Both", exact=True).click()
    page.get_by_role("button", name="Run it").click()
    expect(page.get_by_text("You predicted “Both”")).to_be_visible()
    link = page.get_by_role("link", name="A link to it").evaluate("link => link.href")
    page.get_by_role("button", name="Open this experiment").click()
    epochs = lessons()["neuron"].trials["layer"].run.epochs
    for opened in (page, visit(link, wait_for=".bpviz-summary")):
        expect(opened.locator(".bpviz-summary")).to_contain_text(f"at epoch {epochs}")


def test_a_homework_is_typed_on_a_phone_and_outlasts_reloads(visit):
    page = visit("/practice", wait_for=".givens math", width=390, locale="id-ID")
    page.get_by_role("radio", name="Periksa PR saya").click()
    expect(page.get_by_label("Jaringan, misalnya")).to_have_value("4-2-3")  # the problem in use
    page.get_by_role("button", name="Soal baru").click()
    expect(page.get_by_text("Soal baru. Salin")).to_be_visible()
    at_rest(page)
    *typed, (last_label, last_text) = SLIDE.items()
    for label, text in [("Jaringan, misalnya", "2-3-1"), ("pembelajaran α", "0,2"), *typed]:
        box = page.get_by_test_id("stMain").get_by_role("textbox", name=label).first
        box.fill(text)
        box.press("Tab")
    page.get_by_role("button", name="Lanjut: jawaban saya").click()
    expect(page.get_by_role("alert")).to_contain_text("z₃ → y₁” masih kosong")

    page.reload()
    page.get_by_role("textbox", name=last_label).fill(last_text)
    page.keyboard.press("Tab")
    page.get_by_role("button", name="Lanjut: jawaban saya").click()
    page.get_by_role("radio", name="Propagasi balik").click()
    page.get_by_role("textbox", name="δ_in₁").fill("0,0710")
    page.keyboard.press("Tab")
    expect(page.locator(".note.wrong")).to_contain_text("Bobot baru yang dipakai")
    page.wait_for_function("sessionStorage['bpviz.workspace'].includes('0,0710')")
    page.reload()
    expect(page.locator(".note.wrong")).to_contain_text("Bobot baru yang dipakai")

    classmate = visit(page.url, wait_for=".givens math")
    expect(classmate.locator(".givens")).to_contain_text("2-3-1")
    expect(classmate.get_by_text("0 salah, 42 belum dijawab")).to_be_visible()


def test_an_answer_in_setiawans_notation_outlasts_a_reload(visit):
    page = visit("/practice?notation=setiawan", wait_for=".givens math")
    page.locator("[class*=st-key-attempt_phase]").get_by_role("radio").nth(2).click()
    box = page.locator("[class*=st-key-line_dE_dout] input").first
    box.fill("0.1234")
    box.press("Tab")
    page.wait_for_function("sessionStorage['bpviz.workspace'].includes('0.1234')")
    page.reload()
    expect(box).to_have_value("0.1234")
