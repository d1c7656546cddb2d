from tests.ui.tools import app, widget, work_of


def test_a_number_typed_just_before_another_way_is_chosen_goes_along():
    test = app("data=mazur", "practice")
    work = work_of(test)
    work.practice.part, work.practice.typing = "homework", work.current
    test.run()
    widget(test.text_input, "w₁₁: z₁ → y₁").input("0.77")
    widget(test.get("button_group"), "How the numbers are typed").set_value("Matrices")
    test.run()
    assert "0.77" in test.text_area[-1].value
